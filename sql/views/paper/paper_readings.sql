-- Question: where do the paper's words and its numbers part, and what does each give?
-- Grain:    one row per (topic, subject).
-- version: 1
create view paper_readings as
with readings (topic, dataset, analysis, as_published, other, other_reading) as (
    values
    (
        'Disambiguation (Eq. 5)', 'hanabidata', 'hint_quality', 'disambiguation',
        'disambiguation_touched',
        'Summed over the touched cards, as worded, not over the whole hand.'
    ),
    (
        'Cascade (Appendix R)', 'hanabidata', 'cascade_after_loss', 'unpaired', 'paired',
        'After minus before for each loss, as worded, not a difference of two means.'
    ),
    (
        'Participant-clustered z', 'hanabidata', 'partner_tests', 'z_separate_arms', 'z_player',
        'One regression clustered on people, many of whom are in both arms.'
    ),
    (
        'Partner Loss among agents', 'hanabidata', 'namesakes', 'same name only',
        'same algorithm', 'Eger''s own agent among Eger''s agents, not its namesake.'
    ),
    (
        'Completed games', 'ah2ac2', 'endings', 'deck_spent', 'completed',
        'A game also ends, with cards in the deck, once nothing more can be played.'
    )
)

select
    readings.topic, readings.dataset, first_way.subject,
    first_way.value as as_published, second_way.value as other_way, readings.other_reading
from readings
inner join paper_measurements as first_way using (dataset, analysis)
inner join paper_measurements as second_way using (dataset, analysis, subject)
where first_way.quantity = readings.as_published and second_way.quantity = readings.other
order by all;

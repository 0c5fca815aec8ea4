-- Question: which gap does the paper print for each of its three settings? (Table 2)
-- Grain:    one row per (GRAIN).
-- Caveat:   for labelled comparison only.
-- version: 2
create view paper_gaps as
select
    dataset,
    2 as n_players,
    'No Variant' as variant,
    5 as hand_size,
    case dataset
        when 'hanab-live' then 'human-human' when 'hanabidata' then 'human-ai' else 'ai-ai'
    end as setting,
    subject as actor_kind,
    replace(printed, ' pp', '')::double / 100 as published
from paper_figures
where place = 'Table 2' and analysis = 'gap_by_setting' and quantity = 'gap';

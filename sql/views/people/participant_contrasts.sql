-- Question: does the partner effect hold within people who met both agents? (Table A7)
-- Grain:    one row per (dataset, n_players, variant, partner, other_partner, min_games).
-- Caveat:   each person counts once, and the interval is Student's over people.
-- version: 1
create view participant_contrasts as
with contrasts as (
    select
        dataset, n_players, variant, setting, partner, other_partner, min_games,
        count(*) as n_people,
        countif(gap_difference > 0)::bigint as n_positive,
        countif(gap_difference < 0)::bigint as n_negative,
        avg(loss_difference) as loss_difference,
        avg(gap_difference) as gap_difference,
        t_quantile(count(*)) * clustered_se(gap_difference, 1) as margin
    from participant_differences
    inner join unnest([1, 3]) as thresholds (min_games) on n_games >= min_games
    group by all
)

select * exclude (margin), gap_difference - margin as ci_low, gap_difference + margin as ci_high
from contrasts
order by all;

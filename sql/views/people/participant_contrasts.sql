-- Question: does the partner effect hold within people who met both agents? (Table A7)
-- Grain:    one row per (GRAIN, partner, other_partner, min_games).
-- Caveat:   this is the paper's own test: each person counts once, in a paired t interval.
-- version: 3
create view participant_contrasts as
with contrasts as (
    select
        columns(within_dataset(['partner', 'other_partner', 'min_games'])),
        count(*) as n_people,
        countif(gap_difference > 0)::bigint as n_positive,
        countif(gap_difference < 0)::bigint as n_negative,
        avg(loss_difference) as loss_difference,
        avg(gap_difference) as gap_difference,
        case when count(*) >= fewest_clusters()
                then t_quantile(count(*)) * stddev_samp(gap_difference) / sqrt(count(*))
        end as margin
    from participant_differences
    inner join unnest([1, 3]) as thresholds (min_games) on n_games >= min_games
    group by all
)

select
    * exclude (margin),
    gap_difference - margin as ci_low, gap_difference + margin as ci_high, 'people' as unit
from contrasts
order by all;

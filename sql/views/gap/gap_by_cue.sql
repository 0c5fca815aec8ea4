-- Question: which kind of play carries each actor's gap? An actor's shares add up to its gap.
-- Grain:    one row per (GRAIN, actor, cue).
-- Caveat:   exploratory; not in the paper. Published records have no cue.
-- version: 3
create view gap_by_cue as
with counts as (
    select
        columns(within_dataset(['actor', 'cue'])),
        count(*) as n_plays, avg(gap_of(p_loss, is_loss)) as gap
    from counted_plays
    group by all
)

select
    columns(within_dataset(['actor', 'cue'])),
    coalesce(n_plays, 0) as n_plays, gap, gap_share, ci_low, ci_high, unit
from (
    select * from cue_shares_by('counted_plays', within_dataset(['actor'])) natural left join counts
)
order by all;

-- Question: which kind of play carries each actor's gap? An actor's shares add up to its gap.
-- Grain:    one row per (dataset, n_players, variant, setting, actor, cue).
-- Caveat:   exploratory; not in the paper. Published records have no cue.
-- version: 1
create view gap_by_cue as
with counts as (
    select
        dataset, n_players, variant, setting, actor, cue,
        count(*) as n_plays, avg(p_loss - is_loss::integer) as gap
    from counted_plays
    group by all
)

select
    dataset, n_players, variant, setting, actor, cue,
    coalesce(counts.n_plays, 0) as n_plays, counts.gap, gap_share, ci_low, ci_high
from cue_shares_by('counted_plays', within_dataset(['actor']))
left join counts using (dataset, n_players, variant, setting, actor, cue)
order by all;

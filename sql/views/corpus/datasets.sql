-- Question: what is in the store, and how much of each source did not get in?
-- Grain:    one row per dataset.
-- version: 1
create view datasets as
with loaded as (
    select
        dataset,
        string_agg(distinct setting, ', ' order by setting) as settings,
        count(*) as n_games,
        countif(not is_completed) as n_truncated,
        countif(not is_replayed) as n_not_replayed,
        sum(n_dropped_moves) as n_dropped_moves
    from games
    group by all
),

played as (
    select dataset, count(*) as n_plays from plays group by all
),

rejected as (
    select dataset, count(*) as n_rejects from rejects group by all
)

select
    dataset,
    loaded.settings,
    coalesce(loaded.n_games, 0) as n_games,
    coalesce(played.n_plays, 0) as n_plays,
    coalesce(loaded.n_truncated, 0)::bigint as n_truncated,
    coalesce(loaded.n_not_replayed, 0)::bigint as n_not_replayed,
    coalesce(loaded.n_dropped_moves, 0)::bigint as n_dropped_moves,
    coalesce(rejected.n_rejects, 0) as n_rejects,
    coalesce(rejected.n_rejects / (rejected.n_rejects + coalesce(loaded.n_games, 0)), 0)
        as reject_share,
    reject_share > 0.03 and loaded.n_games is not null as may_be_biased
from loaded
left join played using (dataset)
full join rejected using (dataset)
order by dataset;

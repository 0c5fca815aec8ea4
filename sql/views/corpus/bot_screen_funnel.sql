-- Question: how many plays does each filter remove from a dataset with people in it?
-- Grain:    one row per (dataset, step), in the order in which the steps apply.
-- version: 3
create view bot_screen_funnel as
with steps as (
    select step, step_number
    from unnest([
            'known bot', 'bot partner', 'identical timing', 'version tag', 'left out by the source'
        ]) with ordinality as listed (step, step_number)
),

human_datasets as (
    select distinct dataset
    from seats
    where actor_kind = 'human' and (is_screenable or is_excluded)
),

per_step as (
    select
        plays.dataset,
        screened_seats.step,
        count(distinct plays.game_id) as n_games,
        count(*) as n_plays
    from plays
    semi join human_datasets using (dataset)
    left join screened_seats using (game_id, seat)
    group by all
),

totals as (
    select dataset, sum(n_plays) as n_loaded from per_step group by all
)

select
    totals.dataset,
    steps.step_number,
    steps.step,
    coalesce(per_step.n_games, 0) as n_games_affected,
    coalesce(per_step.n_plays, 0) as n_plays_removed,
    (totals.n_loaded - sum(n_plays_removed) over in_order)::bigint as n_plays_left
from totals
cross join steps
left join per_step using (dataset, step)
window in_order as (partition by totals.dataset order by steps.step_number)
order by all;

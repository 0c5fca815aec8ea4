-- Question: how many of each dataset's games count, and why do the others not?
-- Grain:    one row per (dataset).
-- version: 3
create view game_counts as
with loaded as (
    select
        dataset,
        count(distinct setting) > 1 as is_mixed,
        bool_and(regexp_full_match(source, 'simulation|(panel|trained|proxy)-.*')) as is_simulated
    from games
    group by all
),

counted as (
    select dataset, count(*) as n_counted, countif(not is_completed)::bigint as n_truncated
    from counted_games
    group by all
),

screened as (
    select dataset, count(distinct game_id) as n_touched
    from left_out_seats
    group by all
)

select
    dataset,
    n_games,
    coalesce(counted.n_counted, 0) as n_counted,
    coalesce(counted.n_truncated, 0) as n_truncated,
    n_games - coalesce(counted.n_counted, 0) as n_screened,
    coalesce(n_touched, 0) - n_screened as n_partly_screened,
    n_rejects, reject_share, may_be_biased, is_mixed, is_simulated
from datasets
left join loaded using (dataset)
left join counted using (dataset)
left join screened using (dataset)
order by dataset;

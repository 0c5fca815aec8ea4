-- Question: how sure is each actor of the cards that it plays? (Table A10)
-- Grain:    one row per (GRAIN, actor).
-- Caveat:   descriptive. gap_by_actor and actor_loss have the intervals.
-- version: 3
create view play_time_statistics as
select
    columns(within_dataset(['actor'])),
    count(*) as n_plays,
    avg(p_loss) as mean_p,
    avg((p_loss > 0.5)::integer) as risky_share,
    avg((p_loss = 0)::integer) as safe_share,
    avg(n_hints) as mean_hints,
    avg((n_hints = 1)::integer) as one_hint_share,
    avg((n_hints >= 2)::integer) as more_hints_share,
    avg(is_loss::integer) as loss_rate
from counted_plays
group by all
order by all;

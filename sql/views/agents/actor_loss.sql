-- Question: how often do an actor's own plays fail (Player Loss), and how often do those of the
--           others at its table (Partner Loss)? (Equations 3 and 4)
-- Grain:    one row per (dataset, n_players, variant, setting, actor, measure).
-- Caveat:   plays by a copy of the actor count as its own, so self-play has no Partner Loss.
-- version: 1
create view actor_loss as
with per_seat as (
    select game_id, actor as mover, sum(is_loss::integer) as numerator, count(*) as denominator
    from counted_plays
    group by all
),

present as (
    select distinct dataset, n_players, variant, setting, actor_kind, actor, game_id
    from counted_seats
),

losses as (
    select *, case when mover = actor then 'Player Loss' else 'Partner Loss' end as measure
    from present
    inner join per_seat using (game_id)
)

select
    dataset, n_players, variant, setting, actor_kind, actor, measure,
    weight::bigint as n_plays, estimate as loss_rate, ci_low, ci_high
from rate_by('losses', within_dataset(['actor_kind', 'actor', 'measure']))
order by all;

-- Question: what did an actor, and the others at its table, play in each game?
-- Grain:    one row per (game_id, actor, is_own) with a play.
-- Caveat:   plays by a copy of the actor count as its own.
-- version: 1
create view plays_around_actor as
with per_mover as (
    select
        game_id, actor as mover,
        count(*) as n_plays, sum(p_loss) as risk, sum(is_loss::integer)::bigint as n_losses
    from counted_plays
    group by all
),

present as (
    select distinct dataset, n_players, variant, setting, actor_kind, actor, game_id
    from counted_seats
)

select
    present.*,
    mover = actor as is_own,
    sum(n_plays)::bigint as n_plays, sum(risk) as risk, sum(n_losses)::bigint as n_losses
from present
inner join per_mover using (game_id)
group by all;

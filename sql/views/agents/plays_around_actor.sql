-- Question: what did an actor, and the others at its table, play in each game?
-- Grain:    one row per (game_id, actor, is_own) with a play.
-- Caveat:   plays by a copy of the actor count as its own.
-- version: 3
create view plays_around_actor as
select
    actor_games.* exclude (score),
    seat_sums.actor = actor_games.actor as is_own,
    sum(n_plays)::bigint as n_plays, sum(risk) as risk, sum(n_losses)::bigint as n_losses
from actor_games
inner join seat_sums using (game_id)
group by all;

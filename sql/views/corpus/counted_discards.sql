-- Question: which discards do the analyses count? Those in completed games that pass the screen.
-- Grain:    one row per (game_id, turn).
-- version: 1
create view counted_discards as
select
    counted_seats.dataset, counted_seats.n_players, counted_seats.variant, counted_seats.setting,
    counted_seats.actor_kind, counted_seats.actor, counted_seats.partner, counted_seats.player,
    discards.* exclude (dataset, actor)
from discards
inner join counted_seats using (game_id, seat);

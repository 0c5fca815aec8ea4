-- Question: which hints do the analyses count? Those in completed games that pass the bot screen.
-- Grain:    one row per (game_id, turn).
-- version: 1
create view counted_hints as
select
    counted_seats.dataset, counted_seats.n_players, counted_seats.variant, counted_seats.setting,
    counted_seats.actor_kind, counted_seats.actor, counted_seats.partner, counted_seats.player,
    hints.* exclude (dataset, actor)
from hints
inner join counted_seats using (game_id, seat);

-- Question: which seats do the analyses count? All that pass the bot screen, in any game.
-- Grain:    one row per (game_id, seat).
-- version: 2
create view counted_seats as
select seats.* from seats anti join screened_seats using (game_id, seat);

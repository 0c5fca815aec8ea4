-- Question: which seats do the analyses count? Those in completed games that pass the bot screen.
-- Grain:    one row per (game_id, seat).
-- version: 1
create view counted_seats as
select seats.* from seats anti join screened_seats using (game_id, seat) where seats.is_completed;

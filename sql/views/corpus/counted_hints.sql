-- Question: which hints do the analyses count? Those in completed games that pass the bot screen.
-- Grain:    one row per (game_id, turn).
-- version: 1
create view counted_hints as
select hints.* from hints anti join screened_seats using (game_id, seat) where hints.is_completed;

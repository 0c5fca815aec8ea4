-- Question: which discards do the analyses count? Those in completed games that pass the screen.
-- Grain:    one row per (game_id, turn).
-- version: 1
create view counted_discards as
select discards.*
from discards
anti join screened_seats using (game_id, seat)
where discards.is_completed;

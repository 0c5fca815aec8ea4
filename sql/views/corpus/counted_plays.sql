-- Question: which plays do the analyses count? Those in completed games that pass the bot screen.
-- Grain:    one row per (game_id, turn).
-- version: 1
create view counted_plays as
select plays.*, case plays.n_hints when 0 then '0' when 1 then '1' else '2+' end as hint_count
from plays
anti join screened_seats using (game_id, seat)
where plays.is_completed;

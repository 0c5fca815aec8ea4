-- Question: which plays do the analyses count? All that pass the bot screen, in any game.
-- Grain:    one row per (game_id, turn).
-- version: 3
create view counted_plays as
select plays.*, hint_count_of(plays.n_hints) as hint_count
from plays
anti join screened_seats using (game_id, seat);

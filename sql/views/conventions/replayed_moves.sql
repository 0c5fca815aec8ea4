-- Question: which plays, discards and hints were made? Only a hint has no slot.
-- Grain:    one row per (game_id, turn).
-- Caveat:   published records, which have only plays, are left out. Join counted_seats for the
--           moves that count.
-- version: 1
create view replayed_moves as
select game_id, turn, seat, tokens, slot, true as is_play, null::boolean as is_colour
from plays
where is_replayed
union all
select game_id, turn, seat, tokens, slot, false as is_play, null as is_colour from discards
union all
select game_id, turn, seat, tokens, null as slot, false as is_play, is_colour from hints;

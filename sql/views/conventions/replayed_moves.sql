-- Question: which plays, discards and hints were made? Only a hint has no slot.
-- Grain:    one row per (game_id, turn).
-- Caveat:   published records, which have only plays, are left out, and so are fallbacks. Join
--           counted_seats for the moves that count.
-- version: 3
create view replayed_moves as
-- In two steps: DuckDB 1.4.2 drops rows as it streams a stored union of three.
with cards as (
    select game_id, turn, seat, tokens, slot, true as is_play from plays where is_replayed
    union all
    select game_id, turn, seat, tokens, slot, false as is_play from discards where not is_fallback
)

select *, null::boolean as is_colour from cards
union all
select game_id, turn, seat, tokens, null as slot, false as is_play, is_colour
from hints
where not is_fallback;

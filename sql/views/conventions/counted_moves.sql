-- Question: what kind of move did each counted seat make on each turn?
-- Grain:    one row per (game_id, turn).
-- Caveat:   published records, which have only plays, are left out.
-- version: 1
create view counted_moves as
with moves as (
    select game_id, turn, seat, tokens, slot, 'play' as verb from plays where is_replayed
    union all
    select game_id, turn, seat, tokens, slot, 'discard' as verb from discards
    union all
    select
        game_id, turn, seat, tokens, null as slot, if(is_colour, 'colour hint', 'rank hint') as verb
    from hints
)

select
    columns(within_dataset(['actor', 'game_id', 'turn', 'seat', 'tokens'])),
    verb || case
        when slot is null then ''
        when slot = 0 then ' oldest'
        when slot = hand_size - 1 then ' newest'
        else ' other'
    end as move
from moves
inner join counted_seats using (game_id, seat);

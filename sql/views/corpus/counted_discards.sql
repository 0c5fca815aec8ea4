-- Question: which discards do the analyses count? All that pass the bot screen, in any game.
-- Grain:    one row per (game_id, turn).
-- version: 3
create view counted_discards as
select seated.* exclude (game_id, seat), discards.* exclude (dataset, actor)
from discards
inner join (
    select columns(within_dataset(['actor', 'partner', 'player', 'game_id', 'seat']))
    from counted_seats
) as seated using (game_id, seat);

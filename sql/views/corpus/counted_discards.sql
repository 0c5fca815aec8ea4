-- Question: which discards do the analyses count? All that pass the bot screen, in any game,
--           and are not fallbacks.
-- Grain:    one row per (game_id, turn).
-- version: 4
create view counted_discards as
select seated.* exclude (game_id, seat), discards.* exclude (dataset, actor, is_fallback)
from discards
inner join (
    select columns(within_dataset(['actor', 'partner', 'player', 'game_id', 'seat']))
    from counted_seats
) as seated using (game_id, seat)
where not discards.is_fallback;

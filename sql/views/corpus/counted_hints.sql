-- Question: which hints do the analyses count? All that pass the bot screen, in any game,
--           and are not fallbacks.
-- Grain:    one row per (game_id, turn).
-- version: 4
create view counted_hints as
select seated.* exclude (game_id, seat), hints.* exclude (dataset, actor, is_fallback)
from hints
inner join (
    select columns(within_dataset(['actor', 'partner', 'player', 'game_id', 'seat']))
    from counted_seats
) as seated using (game_id, seat)
where not hints.is_fallback;

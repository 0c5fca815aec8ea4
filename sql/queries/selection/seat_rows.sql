-- Question: what can a measure of whole games choose from? Their seats, so that a condition can
--           name an actor. Those that do not count have `left_out_as`. A game that was cut short
--           has no result, so it is among them.
select
    columns(within_dataset(['actor', 'partner', 'player', 'game_id', 'seat'])),
    if(is_completed, null, 'truncated') as left_out_as
from counted_seats
union all by name
select * from left_out_seats;

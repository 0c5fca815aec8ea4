-- Question: what can a measure of whole games choose from? Their seats, so that a condition can
--           name an actor. Those that do not count have `left_out_as`.
select columns(within_dataset(['actor', 'partner', 'player', 'game_id', 'seat'])) from counted_seats
union all by name
select * from left_out_seats;

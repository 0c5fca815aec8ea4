-- Question: which rows can be chosen for the score? Seats, so that a condition can name an actor.
select columns(within_dataset(['actor', 'partner', 'player', 'game_id', 'seat'])) from counted_seats
union all by name
select * from left_out_seats;

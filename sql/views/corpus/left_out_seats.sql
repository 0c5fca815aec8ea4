-- Question: which seats do the analyses leave out, and why?
-- Grain:    one row per (game_id, seat).
-- version: 1
create view left_out_seats as
select
    columns(within_dataset(['actor', 'partner', 'player', 'game_id', 'seat'])),
    if(is_completed, 'screened', 'truncated') as left_out_as
from seats
where not is_completed or (game_id, seat) in (select (game_id, seat) from screened_seats);

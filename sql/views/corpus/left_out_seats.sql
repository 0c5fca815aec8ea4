-- Question: which seats do the analyses leave out, and why?
-- Grain:    one row per (game_id, seat).
-- version: 2
create view left_out_seats as
select
    columns(within_dataset(['actor', 'partner', 'player', 'game_id', 'seat'])),
    'screened' as left_out_as
from seats
semi join screened_seats using (game_id, seat);

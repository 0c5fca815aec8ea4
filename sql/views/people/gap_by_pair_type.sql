-- Question: do skilled pairs have a larger gap? (Tables A4 and A9)
-- Grain:    one row per (GRAIN, pair_type).
-- version: 2
create view gap_by_pair_type as
with typed_plays as (
    select * from counted_plays inner join game_pair_types using (game_id)
)

select * from gap_by('typed_plays', within_dataset(['pair_type']));

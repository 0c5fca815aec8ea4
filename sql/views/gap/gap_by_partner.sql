-- Question: what gap do others reach when they play with each partner? (Tables 4 and A5)
-- Grain:    one row per (GRAIN, partner).
-- version: 3
create view gap_by_partner as
select * from gap_by('counted_plays', within_dataset(['partner']));

-- Question: which partners keep others from discarding critical cards?
-- Grain:    one row per (GRAIN, partner).
-- version: 3
create view discard_gap_by_partner as
select * from discard_gap_by(within_dataset(['partner']));

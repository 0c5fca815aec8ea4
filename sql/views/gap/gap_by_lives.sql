-- Question: does the gap shrink as lives run out? (Table A8)
-- Grain:    one row per (GRAIN, lives).
-- version: 3
create view gap_by_lives as
select * from gap_by('counted_plays', within_dataset(['lives']));

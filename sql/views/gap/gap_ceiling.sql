-- Question: how much of the largest possible gap, the mean posterior, is reached? (Table A9)
-- Grain:    one row per (GRAIN).
-- version: 3
create view gap_ceiling as
select * from ceiling_by('counted_plays', grain());

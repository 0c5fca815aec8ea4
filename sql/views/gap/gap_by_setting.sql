-- Question: how much less often do plays fail than the hints alone predict? (Table 2)
-- Grain:    one row per (GRAIN).
-- Caveat:   the paper's human-AI figure is the row of the humans' plays.
-- version: 3
create view gap_by_setting as
select * from gap_by('counted_plays', grain());

-- Question: how often do plays fail at each level of predicted risk? (Figure 1c)
-- Grain:    one row per (GRAIN, p_bin).
-- Caveat:   the interval is that of the loss rate.
-- version: 3
create view calibration as
select * from calibration_by('counted_plays', grain());

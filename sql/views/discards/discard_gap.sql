-- Question: how much less often are discards critical than the hints alone predict?
-- Grain:    one row per (GRAIN).
-- Caveat:   exploratory; not in the paper.
-- version: 3
create view discard_gap as
select * from discard_gap_by(grain());

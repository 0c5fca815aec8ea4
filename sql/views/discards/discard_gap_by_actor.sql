-- Question: which actors keep critical cards that the hints alone would not tell them to keep?
-- Grain:    one row per (GRAIN, actor).
-- version: 3
create view discard_gap_by_actor as
select * from discard_gap_by(within_dataset(['actor']));

-- Question: how much less often do plays fail than the hints alone predict? (Table 2)
-- Grain:    one row per (dataset, n_players, variant, setting, actor_kind).
-- Caveat:   the paper's human-AI figure is the row of the humans' plays.
-- version: 1
create view gap_by_setting as
select * from gap_by('counted_plays', within_dataset(['actor_kind']));

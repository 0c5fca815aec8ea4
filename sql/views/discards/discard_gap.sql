-- Question: how much less often are discards critical than the hints alone predict?
-- Grain:    one row per (dataset, n_players, variant, setting, actor_kind).
-- Caveat:   exploratory; not in the paper.
-- version: 1
create view discard_gap as
select * from discard_gap_by(within_dataset(['actor_kind']));

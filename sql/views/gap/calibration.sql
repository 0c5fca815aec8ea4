-- Question: how often do plays fail at each level of predicted risk? (Figure 1c)
-- Grain:    one row per (dataset, n_players, variant, setting, actor_kind, p_bin).
-- Caveat:   the interval is that of the loss rate.
-- version: 1
create view calibration as
select * from calibration_by('counted_plays', within_dataset(['actor_kind']));

-- Question: how much of the largest possible gap, the mean posterior, is reached? (Table A9)
-- Grain:    one row per (dataset, n_players, variant, setting, actor_kind).
-- version: 1
create view gap_ceiling as
select * from ceiling_by('counted_plays', within_dataset(['actor_kind']));

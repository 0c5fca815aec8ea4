-- Question: does the gap shrink as lives run out? (Table A8)
-- Grain:    one row per (dataset, n_players, variant, setting, actor_kind, lives).
-- version: 1
create view gap_by_lives as
select * from gap_by('counted_plays', within_dataset(['actor_kind', 'lives']));

-- Question: is the gap on cards with no hint, one hint, or more? (Table 3)
-- Grain:    one row per (dataset, n_players, variant, setting, actor_kind, hint_count).
-- version: 1
create view gap_by_hint_count as
select * from gap_by('counted_plays', within_dataset(['actor_kind', 'hint_count']));

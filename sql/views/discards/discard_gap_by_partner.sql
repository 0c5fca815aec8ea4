-- Question: which partners keep others from discarding critical cards?
-- Grain:    one row per (dataset, n_players, variant, setting, actor_kind, partner).
-- version: 1
create view discard_gap_by_partner as
select * from discard_gap_by(within_dataset(['actor_kind', 'partner']));

-- Question: at how many hints do partners differ? (Table A6)
-- Grain:    one row per (dataset, n_players, variant, setting, actor_kind, partner, hint_count).
-- version: 1
create view gap_by_partner_and_hint_count as
select * from gap_by('counted_plays', within_dataset(['actor_kind', 'partner', 'hint_count']));

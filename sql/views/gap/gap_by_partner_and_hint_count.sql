-- Question: at how many hints do partners differ? (Table A6)
-- Grain:    one row per (GRAIN, partner, hint_count).
-- version: 3
create view gap_by_partner_and_hint_count as
select * from gap_by('counted_plays', within_dataset(['partner', 'hint_count']));

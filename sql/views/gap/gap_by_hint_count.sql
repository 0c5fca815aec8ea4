-- Question: is the gap on cards with no hint, one hint, or more? (Table 3)
-- Grain:    one row per (GRAIN, hint_count).
-- version: 3
create view gap_by_hint_count as
select * from gap_by('counted_plays', within_dataset(['hint_count']));

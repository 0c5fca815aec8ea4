-- Question: what is each actor's gap on its own plays? (Figure 3)
-- Grain:    one row per (GRAIN, actor).
-- version: 3
create view gap_by_actor as
select * from gap_by('counted_plays', within_dataset(['actor']));

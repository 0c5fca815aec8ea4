-- Question: how much do each actor's hints rule out, and how often do they touch playable cards?
--           (Appendix J)
-- Grain:    one row per (GRAIN, actor, measure).
-- version: 4
create view hint_quality as
select * from hint_quality_by('counted_hints', within_dataset(['actor']));

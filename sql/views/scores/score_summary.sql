-- Question: what do games score, and how much of that is strike-outs? (Appendix P)
-- Grain:    one row per (dataset, n_players, variant, setting, measure).
-- version: 1
create view score_summary as
select * from scores_by('counted_games', within_dataset([]));

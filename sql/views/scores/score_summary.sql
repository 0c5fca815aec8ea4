-- Question: what do games score, and how much of that is strike-outs? (Appendix P)
-- Grain:    one row per (GAME_GRAIN, measure).
-- version: 4
create view score_summary as
select * from scores_by('counted_games', grain());

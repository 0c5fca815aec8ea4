-- Question: what does each kind of team score? (Figure A6)
-- Grain:    one row per (GAME_GRAIN, team, measure).
-- version: 3
create view score_by_team as
select * from scores_by('team_games', within_dataset(['team']));

-- Question: which games do the analyses count? Those with a counted seat, with or without plays.
-- Grain:    one row per game_id.
-- version: 1
create view counted_games as
select games.* from games semi join counted_seats using (game_id);

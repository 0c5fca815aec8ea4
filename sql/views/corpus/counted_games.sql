-- Question: which games do the analyses count? Those with a counted seat, with or without plays.
-- Grain:    one row per game_id.
-- Caveat:   a game that was cut short has no score here. `games` has what its stacks held.
-- version: 2
create view counted_games as
select
    games.* replace (
        if(is_completed, score, null) as score,
        if(is_completed, score_lenient, null) as score_lenient
    )
from games
semi join counted_seats using (game_id);

-- Question: under which team does each game's score count: its pair type among humans, its agent
--           with humans, or its first mover among agents?
-- Grain:    one row per counted game.
-- version: 3
create view team_games as
select
    counted_games.*,
    coalesce(
        nullif(game_teams.team, 'all teams'), game_pair_types.pair_type, first_mover.actor
    ) as team
from counted_games
inner join seats as first_mover
    on
        counted_games.game_id = first_mover.game_id
        and first_mover.seat = coalesce(counted_games.start_seat, 0)
inner join game_teams on counted_games.game_id = game_teams.game_id
left join game_pair_types on counted_games.game_id = game_pair_types.game_id;

-- Question: which seats could a clone learn from? Those that count, with their games' columns.
select
    seats.*,
    games.* exclude (
        dataset, n_players, variant, hand_size, setting, game_id, team_id, is_completed
    )
from counted_seats as seats
inner join games using (game_id);

-- Question: which skill classes met in each game among humans? (Table A4)
-- Grain:    one row per game_id with a known player.
-- Caveat:   names the highest and the lowest class at the table, as far as they are known.
-- version: 3
create view game_pair_types as
select game_id, arg_max(skill, mean_score) || '-' || arg_min(skill, mean_score) as pair_type
from counted_seats
natural join player_skill
group by all;

-- Question: in which counted games did each actor sit, and with what score?
-- Grain:    one row per (game_id, actor).
-- Caveat:   a game that was cut short has no score.
-- version: 2
create view actor_games as
select *
from (select distinct columns(within_dataset(['actor', 'game_id'])) from counted_seats)
inner join (select game_id, if(is_completed, score, null) as score from games) using (game_id);

-- Question: how often did each person fail in each finished game with an agent?
select
    columns(within_dataset(['partner', 'player', 'game_id'])),
    count(*) as size, avg(is_loss::integer) as mean
from counted_plays
where is_completed and setting = 'human-ai' and actor_kind = 'human'
group by all
order by all;

-- Question: which games have the game_id or the source_id $1, in the dataset $2 or in any?
select *
from games
where (game_id::varchar = $1 or source_id = $1) and ($2::varchar is null or dataset = $2)
order by game_id::varchar = $1 desc, dataset, game_id asc
limit 10;

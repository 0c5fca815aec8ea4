-- Question: which games have the game_id or the source_id $1, in the datasets $2, or else in any?
select *
from games
where (game_id::varchar = $1 or source_id = $1)
    and (len($2::varchar[]) = 0 or list_contains($2, dataset))
order by game_id::varchar = $1 desc, dataset, game_id asc
limit 10;

-- Question: which games have $1 as their game_id, public_id or source_id, in the datasets $2, or
--           else in any?
select *
from games
where $1 in (game_id::varchar, public_id::varchar, source_id)
    and (len($2::varchar[]) = 0 or list_contains($2, dataset))
order by game_id::varchar = $1 desc, public_id::varchar = $1 desc, dataset, game_id asc
limit 10;

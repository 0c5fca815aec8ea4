-- Question: which games have one of the texts $1 as their game_id, public_id or source_id?
with ids as (select unnest($1::varchar[]) as id)

select game_id, public_id, source_id, dataset, setting
from games
where game_id::varchar in (select id from ids)
    or public_id::varchar in (select id from ids)
    or source_id in (select id from ids);

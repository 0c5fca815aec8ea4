-- Question: which of the texts $1 are a person's name, and which an id of a game?
with known as (
    select 'player' as kind, player as id from seats where actor_kind != 'agent'
    union all
    select 'source_id' as kind, source_id as id from games
    union all
    select 'game_id' as kind, unnest([game_id, public_id])::varchar as id from games
)

select kind, list(distinct id) as ids
from known
where id in (select unnest($1::varchar[]))
group by all;

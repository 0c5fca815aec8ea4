-- Question: who sat in each seat of `cgap_named_seats`, and in which team? An agent keeps its name,
--           and so does a seat with no `person`.
-- Caveat:   aliases and teams are numbered here, since a plain hash would confirm a guessed name.
with renamed as (
    select
        game_id, seat, actor_kind,
        player as cgap_logged_name,
        person is not null as is_named,
        if(actor_kind = 'agent', player, coalesce(person, player)) as player
    from cgap_named_seats
),

people as (
    select player, row_number() over (order by min(hash(game_id, seat))) as person_number
    from renamed
    where actor_kind != 'agent' and player is not null
    group by player
),

numbered as (
    select renamed.*, if(actor_kind = 'agent', null, person_number) as person_number
    from renamed
    left join people using (player)
),

teams as (
    select game_id, (hash(list_sort(list(distinct person_number))) >> 16)::bigint as team_id
    from numbered
    where person_number is not null
    group by game_id
)

select * exclude (person_number), 'participant-' || person_number as alias
from numbered
left join teams using (game_id);

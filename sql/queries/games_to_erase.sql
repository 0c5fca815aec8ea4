-- Question: which games, in the datasets $3, have a person with one of the names $1, or one of the
--           game ids $2? Who else sat in them, and does a game that stays have their source id?
with chosen as (
    select game_id
    from seats
    where list_contains($3::varchar[], dataset)
        and (
            (actor_kind != 'agent' and list_contains($1::varchar[], player))
            or list_contains($2::bigint[], game_id)
        )
),

people as (
    select game_id, list(player order by seat) as people
    from seats
    semi join chosen using (game_id)
    where actor_kind != 'agent'
    group by all
),

staying as (
    select source_id from games anti join chosen using (game_id)
)

select
    dataset, game_id, public_id, fingerprint, source_id, file,
    coalesce(people.people, []) as people,
    source_id in (select staying.source_id from staying) as is_id_shared
from games
semi join chosen using (game_id)
left join people using (game_id)
order by dataset, public_id;

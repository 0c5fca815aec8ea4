-- Question: which teams with one of the agents $2 have games in the dataset $1, under which seeds?
-- Self-play comes first. Games that were not simulated have no seed.
-- The first games are those numbered below $3.
with teams as (
    select game_id, list(actor order by seat) as team
    from seats
    where dataset = $1
    group by game_id
    having list_has_any(team, $2)
),

numbered as (
    select
        team, source_id, fingerprint,
        case
            when source = 'simulation' then try_cast(split_part(source_id, '/', -2) as hugeint)
        end as seed,
        try_cast(split_part(source_id, '/', -1) as bigint) as number
    from games
    inner join teams using (game_id)
)

select
    team,
    seed,
    count(distinct source_id) as n_games,
    count(*) - count(distinct source_id) as n_repeated,
    list(fingerprint) filter (where number < $3) as first_fingerprints
from numbered
group by team, seed
order by list_unique(team) asc, n_games desc, team asc, seed asc;

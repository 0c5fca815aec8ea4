-- Question: what are the sums of each side of a comparison, per deck and person? `sides` has the
--           rows of both, with a column `side`.
-- Caveat:   an agent's moves belong to the person it played with, if there is one.
with people as (
    select game_id, min(player) as person from seats where actor_kind = 'human' group by all
)

select
    sides.side,
    coalesce(games.deck_id, game_id) as deck,
    case when sides.actor_kind = 'agent' then people.person else sides.player end as person,
    count(*) as size,
    avg(sides.p_loss - sides.is_loss::integer) as mean
from sides
inner join games using (game_id)
left join people using (game_id)
group by all
order by all;

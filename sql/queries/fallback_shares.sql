-- Question: how many of each agent's moves in the dataset $1 were fallbacks, and how many of those
--           are left out? Games from earlier releases do not say which moves they were.
with shares as (
    select
        actor,
        sum(n_fallbacks) as n_fallbacks,
        sum(n_fallbacks) / sum(
            ceil((n_turns - (seat - start_seat + n_players) % n_players) / n_players)
        ) as share
    from seats
    inner join games using (game_id, n_players)
    where seats.dataset = $1
    group by actor
    having sum(n_fallbacks) > 0
),

marked as (
    select actor from hints where dataset = $1 and is_fallback
    union all
    select actor from discards where dataset = $1 and is_fallback
)

select shares.*, (select count(*) from marked where marked.actor = shares.actor) as n_left_out
from shares
order by actor;

-- Question: how many of each agent's moves in the dataset $1 were fallbacks?
select
    actor,
    sum(n_fallbacks) as n_fallbacks,
    sum(n_fallbacks) / sum((n_turns - seat + games.n_players - 1) // games.n_players) as share
from seats
inner join games using (game_id)
where seats.dataset = $1
group by actor
having sum(n_fallbacks) > 0
order by actor;

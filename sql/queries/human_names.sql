-- Question: which names are labelled human, in which datasets, and where is each an agent's?
with named as (
    select distinct dataset, actor_kind, player from seats where player is not null
),

agents as (
    select lower(player) as lower_name, min(dataset) as agent_in
    from named
    where actor_kind = 'agent'
    group by all
)

select named.dataset, named.player, agents.agent_in
from named
left join agents on lower(named.player) = agents.lower_name
where named.actor_kind = 'human'
order by all;

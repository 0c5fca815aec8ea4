-- Question: in which datasets has the agent $1 played with people?
select distinct dataset
from seats
where actor = $1 and actor_kind = 'agent' and setting = 'human-ai'
order by all;

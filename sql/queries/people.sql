-- Question: whose names must an export hide? Everyone's who is not known to be an agent.
select player from seats where actor_kind != 'agent' and player is not null
union
select player from histories;

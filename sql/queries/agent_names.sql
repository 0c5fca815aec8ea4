-- Question: which names may be exported without an alias? Those that only agents have.
select player
from seats
where player is not null
group by all
having bool_and(actor_kind = 'agent');

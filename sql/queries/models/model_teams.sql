-- Question: who is in each team? Both are numbered as in the macro `jackknife`.
select distinct team_id::ubigint as unit_id, hash(alias) as person_id
from seats
where team_id is not null and actor_kind != 'agent' and alias is not null
order by all;

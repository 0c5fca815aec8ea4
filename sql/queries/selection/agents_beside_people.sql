-- Question: which people's seats are at the table of each agent's seat in `cgap_known_seats`?
select agents.game_id, agents.seat, people.seat as person_seat
from cgap_known_seats as agents
inner join cgap_known_seats as people using (game_id)
where agents.actor_kind = 'agent' and people.actor_kind != 'agent';

-- Question: where did human-proxy sit in its first $3 games with the agent $2 in the dataset $1?
select games.fingerprint, seats.seat
from counted_seats as seats
inner join games using (game_id)
where seats.dataset = $1 and seats.actor = 'human-proxy' and seats.partner = $2
order by all
limit $3;

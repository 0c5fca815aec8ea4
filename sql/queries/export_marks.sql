-- Question: which seats of each game did the bot screen remove, as bits?
select games.fingerprint, bit_or(1 << screened_seats.seat)::bigint as screened
from games
inner join screened_seats using (game_id)
group by all;

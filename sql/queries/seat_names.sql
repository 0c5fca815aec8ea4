-- Question: who sat at the game $1, by their real names?
select player
from seats
where game_id = $1
order by seat;

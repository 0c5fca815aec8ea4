-- Question: how does the gap of the game $1 develop, play by play?
select
    turn, p_loss, is_loss,
    avg(p_loss - is_loss::integer) over (order by turn) as gap
from plays
where game_id = $1
order by turn;

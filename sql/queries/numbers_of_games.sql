-- Question: which number of `cgap_seat_numbers` do all of a game's numbered seats share, if any?
select game_id, min(game_number) as game_number
from cgap_seat_numbers
where game_number > 0
group by all
having min(game_number) = max(game_number);

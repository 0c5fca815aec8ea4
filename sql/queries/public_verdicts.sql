-- Question: which seats of the dataset $1 did the bot screen remove, and at which step? Games are
--           called as in a package.
select games.public_id as game_id, screened_seats.seat, screened_seats.step
from screened_seats
inner join games using (dataset, game_id)
where dataset = $1
order by all;

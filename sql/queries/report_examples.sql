-- Question: which plays can the report show, and which game is each in? The most telling first.
select example_plays.*, games.fingerprint, games.public_id
from example_plays
inner join games using (game_id)
order by prominence desc, game_id asc, turn asc;

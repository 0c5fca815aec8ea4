-- Question: which seats of the dataset $1 did the bot screen remove, and at which step?
select
    games.fingerprint, games.setting = 'ai-ai' as is_among_agents,
    screened_seats.seat, screened_seats.step
from screened_seats
inner join games using (dataset, game_id)
where dataset = $1
order by screened_seats.step, games.deck_id, screened_seats.seat;

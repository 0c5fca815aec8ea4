-- Question: which actors have counted seats in games with moves, and in which groups?
select columns(within_dataset(['actor'])), count(distinct game_id) as n_games
from counted_seats
semi join (select game_id from games where is_replayed) using (game_id)
where
    ($1::varchar is null or dataset = $1)
    and ($2::varchar is null or actor = $2)
    and ($3::varchar is null or partner = $3)
group by all
order by all;

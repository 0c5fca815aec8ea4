-- Question: who sat where in the games of `wanted`, a table of fingerprints, and do analyses count
--           their moves?
select
    games.fingerprint, seats.dataset, seats.n_players, games.public_id as game_id, seats.seat,
    seats.actor_kind, seats.actor, seats.player,
    counted_seats.seat is not null as is_counted
from games
semi join wanted using (fingerprint)
inner join seats using (game_id)
left join counted_seats on seats.game_id = counted_seats.game_id and seats.seat = counted_seats.seat
order by seats.game_id, seats.seat;

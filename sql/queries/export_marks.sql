-- Question: what must an export know of a game beyond its log? Which seats the screen removed,
--           and whether its source id, perhaps a file's name, gives a person's name away.
select
    games.fingerprint,
    game_id,
    coalesce(sum(1 << seat) filter (screened_seats.step is not null), 0)::bigint as screened,
    coalesce(bool_or(
        seats.actor_kind != 'agent'
        and length(seats.player) between 3 and length(games.source_id) - 1
        and contains(lower(games.source_id), lower(seats.player))
    ), false) as is_id_private
from games
inner join seats using (game_id)
left join screened_seats using (game_id, seat)
group by all
having screened > 0 or is_id_private;

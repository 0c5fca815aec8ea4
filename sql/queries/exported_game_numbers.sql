-- Question: which of the numbers in `cgap_numbers` may be exported? A name in 90% of a
--           dataset's games, such as "You" or the experimenter's, would reveal the order of
--           everyone's games. Unless $1 asks for them all, its numbers are withheld, as 0.
with people as (
    select dataset, player, game_id, seat from cgap_known_seats where actor_kind != 'agent'
),

sizes as (
    select dataset, count(distinct game_id) as n_games from people group by all
),

in_most_games as (
    select dataset, player
    from people
    inner join sizes using (dataset)
    group by dataset, player, sizes.n_games
    having count(distinct game_id) >= 0.9 * sizes.n_games and sizes.n_games > 1
),

telling as (
    select game_id, seat from people semi join in_most_games using (dataset, player)
    union all
    select game_id, seat
    from cgap_known_seats
    semi join (from people semi join in_most_games using (dataset, player)) using (game_id)
    where actor_kind = 'agent'
)

select
    dataset, game_id, fingerprint, seat, player,
    telling.seat is not null as is_telling,
    is_telling and not $1 as is_withheld,
    if(is_withheld, 0, coalesce(cgap_numbers.game_number, 0))::integer as game_number,
    has_order(source, source_id, played_at, was_dated) as is_dated
from cgap_known_seats
left join cgap_numbers using (game_id, seat)
left join telling using (game_id, seat)
where setting != 'ai-ai'
order by game_id, seat;

-- Question: which $1 games of the seats in `cgap_seats` are searched, and in which independent
--           unit is each? The order is as good as random, and the same in every store.
with seated as (
    select game_id, sum(1 << seat)::bigint as seats from cgap_seats group by game_id
),

sampled as materialized (
    select
        game_id, public_id, fingerprint, seats,
        hash(deck_id, n_turns, score_lenient) as random_order
    from seated
    inner join games using (game_id)
    where is_replayed
    order by random_order, game_id
    limit $1
),

sums as materialized (
    select * from game_sums('sampled', []::varchar[], 1, 1, null, null, 1)
),

totals as materialized (
    select * from side_totals('sums')
),

-- in_units keeps no game_id, so `total` carries it through.
numbered as (
    select * replace (game_id as total) from sums
)

select
    game_id, public_id, fingerprint, seats, unit_id,
    row_number() over (partition by unit_id order by random_order, game_id) as place_in_unit
from sampled
inner join in_units('numbered', 'totals') on game_id = total
order by random_order, game_id;

-- Question: after each kind of move by an actor, what does the next player do?
-- Grain:    one row per (GRAIN, actor, move, reply).
-- Caveat:   a reply that never occurs has no row.
-- version: 3
create view move_replies as
-- Actors and kinds of move are numbers until they are counted, which halves the time.
with seated as materialized (
    select *, dense_rank() over (order by row(*columns(within_dataset(['actor'])))) as mover
    from (select columns(within_dataset(['actor', 'game_id', 'seat'])) from counted_seats)
),

kinds as (
    select kind, name
    from unnest([
            'colour hint', 'rank hint',
            'play oldest', 'play newest', 'play other',
            'discard oldest', 'discard newest', 'discard other'
        ]) with ordinality as listed (name, kind)
),

moves as materialized (
    select
        game_id, turn, mover,
        case
            when slot is null then if(is_colour, 1, 2)
            when slot = 0 then if(is_play, 3, 6)
            when slot = hand_size - 1 then if(is_play, 4, 7)
            else if(is_play, 5, 8)
        end as kind
    from replayed_moves
    inner join seated using (game_id, seat)
),

pairs as (
    select moves.mover, moves.kind, replies.kind as reply_kind, count(*) as n
    from moves
    inner join moves as replies on moves.game_id = replies.game_id and moves.turn + 1 = replies.turn
    group by all
)

select
    movers.* exclude (mover),
    kinds.name as move, reply_kinds.name as reply,
    n, n / sum(n) over (partition by mover, pairs.kind) as share
from pairs
inner join (select distinct * exclude (game_id, seat) from seated) as movers using (mover)
inner join kinds on pairs.kind = kinds.kind
inner join kinds as reply_kinds on pairs.reply_kind = reply_kinds.kind
order by all;

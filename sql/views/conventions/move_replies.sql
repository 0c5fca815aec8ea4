-- Question: after each kind of move by an actor, what does the next player do?
-- Grain:    one row per (GRAIN, actor, move, reply).
-- Caveat:   a reply that never occurs has no row.
-- version: 1
create view move_replies as
with replies as (
    select game_id, turn - 1 as turn, move as reply from counted_moves
),

pairs as (
    select columns(within_dataset(['actor', 'move', 'reply'])), count(*) as n
    from counted_moves
    inner join replies using (game_id, turn)
    group by all
),

totals as (
    select columns(within_dataset(['actor', 'move'])), sum(n) as n_moves from pairs group by all
)

select * exclude (n_moves), n / n_moves as share from pairs natural inner join totals order by all;

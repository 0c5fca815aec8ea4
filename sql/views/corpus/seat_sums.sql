-- Question: what do each counted seat's plays add up to?
-- Grain:    one row per (game_id, seat).
-- Caveat:   a seat that never played a card has no row.
-- version: 2
create view seat_sums as
select
    game_id, seat, actor_kind, actor,
    count(*) as n_plays, sum(p_loss) as risk, sum(is_loss::integer)::bigint as n_losses
from counted_plays
group by all;

-- Question: how does the same person's gap differ between two agents?
-- Grain:    one row per (GRAIN, player, partner, other_partner).
-- version: 3
create view participant_differences as
with cells as materialized (
    select
        columns(within_dataset(['player', 'partner'])),
        count(distinct game_id) as n_games,
        avg(gap_of(p_loss, is_loss)) as gap,
        avg(is_loss::integer) as loss_rate
    from counted_plays
    where setting = 'human-ai' and actor_kind = 'human'
    group by all
),

others as (
    select
        * rename (
            partner as other_partner, n_games as n_other_games, gap as other_gap,
            loss_rate as other_loss_rate
        )
    from cells
)

select
    columns(within_dataset(['player', 'partner', 'other_partner'])),
    least(n_games, n_other_games) as n_games,
    gap - other_gap as gap_difference,
    loss_rate - other_loss_rate as loss_difference
from (select * from cells natural join others)
where partner < other_partner;

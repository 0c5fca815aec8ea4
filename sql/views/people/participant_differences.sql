-- Question: how does the same person's gap differ between two agents?
-- Grain:    one row per (dataset, n_players, variant, player, partner, other_partner).
-- version: 1
create view participant_differences as
with human_plays as (
    select * from counted_plays where setting = 'human-ai' and actor_kind = 'human'
),

cells as materialized (
    select * from gap_by('human_plays', within_dataset(['partner', 'player']))
)

select
    dataset, n_players, variant, setting, player, one.partner, other.partner as other_partner,
    least(one.n_games, other.n_games) as n_games,
    one.gap - other.gap as gap_difference,
    one.loss_rate - other.loss_rate as loss_difference
from cells as one
inner join cells as other using (dataset, n_players, variant, setting, player)
where one.partner < other.partner;

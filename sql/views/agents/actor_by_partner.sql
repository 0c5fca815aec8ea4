-- Question: how does each actor fare with each partner, and each partner with it?
-- Grain:    one row per (GRAIN, actor, partner).
-- Caveat:   a game with several partners counts under each of them.
-- version: 2
create view actor_by_partner as
with pairings as materialized (
    select distinct * exclude (partner_seat, partner_kind) from seats_beside_actor
),

ratios as (
    select pairings.*, 'score' as measure, score as top, 1 as bottom, null as aside
    from pairings
    inner join games using (game_id)
    union all by name
    select pairings.*, 'own' as measure, gap_of(risk, n_losses) as top, n_plays as bottom
    from pairings
    inner join seat_sums using (game_id, actor)
    union all by name
    select *, 'partners' as measure, numerator as top, denominator as bottom from partners_plays
)

select * exclude (mean_score_lenient, strikeout_rate, loss_rate, partner_loss)
from fortunes_by('ratios', within_dataset(['actor', 'partner']));

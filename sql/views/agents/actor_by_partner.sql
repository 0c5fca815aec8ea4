-- Question: how does each actor fare with each partner, and each partner with it?
-- Grain:    one row per (GRAIN, actor, partner).
-- Caveat:   a game with several partners counts under each of them.
-- version: 1
create view actor_by_partner as
with pairings as materialized (
    select distinct * exclude (partner_seat, partner_kind) from seats_beside_actor
),

ratios as (
    select pairings.*, 'score' as measure, score as numerator, 1 as denominator
    from pairings
    inner join games using (game_id)
    union all
    select pairings.*, 'own' as measure, risk - n_losses as numerator, n_plays as denominator
    from pairings
    inner join seat_sums using (game_id, actor)
    union all by name
    select *, 'partners' as measure from partners_plays
)

select
    columns(within_dataset(['actor', 'partner'])),
    max(n) filter (measure = 'score') as n_games,
    max(estimate) filter (measure = 'score') as mean_score,
    max(ci_low) filter (measure = 'score') as score_ci_low,
    max(ci_high) filter (measure = 'score') as score_ci_high,
    coalesce(max(weight) filter (measure = 'own'), 0)::bigint as n_plays,
    max(estimate) filter (measure = 'own') as gap,
    max(ci_low) filter (measure = 'own') as ci_low,
    max(ci_high) filter (measure = 'own') as ci_high,
    coalesce(max(weight) filter (measure = 'partners'), 0)::bigint as n_partner_plays,
    max(estimate) filter (measure = 'partners') as partners_gap,
    max(ci_low) filter (measure = 'partners') as partners_ci_low,
    max(ci_high) filter (measure = 'partners') as partners_ci_high,
    max(unit) filter (measure = 'score') as unit
from ratio_by('ratios', within_dataset(['actor', 'partner', 'measure']))
group by all
order by all;

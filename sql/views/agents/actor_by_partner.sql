-- Question: what are each actor's score and gap with each partner, and that partner's gap with it?
-- Grain:    one row per (GRAIN, actor, partner).
-- Caveat:   a game with several partners counts under each of them.
-- version: 3
create view actor_by_partner as
with pairings as materialized (
    select distinct * exclude (partner_seat, partner_kind) from seats_beside_actor
),

ratios as (
    select
        pairings.*,
        unnest(['score', 'strike-outs']) as measure,
        unnest([if_finished(end_reason, score), (end_reason = 'strikeout')::double]) as numerator,
        if_finished(end_reason, 1) as denominator
    from pairings
    inner join games using (game_id)
    union all by name
    select
        pairings.*, 'own' as measure, gap_of(risk, n_losses) as numerator, n_plays as denominator,
        n_losses as second_numerator
    from pairings
    inner join seat_sums using (game_id, actor)
    union all by name
    select *, 'partners' as measure from partners_plays
)

select * exclude (mean_score_lenient, partner_loss)
from actor_results_by('ratios', within_dataset(['actor', 'partner']));

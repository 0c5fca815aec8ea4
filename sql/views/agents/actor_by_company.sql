-- Question: how does each actor fare with itself, with people and with others?
-- Grain:    one row per (GRAIN, actor, company).
-- Caveat:   partners are seats of another actor, so self-play has no partners' gap.
-- version: 1
create view actor_by_company as
with sittings as materialized (
    select distinct
        columns(within_dataset(['actor', 'game_id'])),
        case
            when partner = actor then 'itself'
            when setting = 'human-ai' and actor_kind = 'agent' then 'people'
            else 'others'
        end as company
    from counted_seats
),

ratios as (
    select
        sittings.*,
        unnest(['score', 'strike-outs']) as measure,
        unnest([score, (end_reason = 'strikeout')::integer]) as top,
        1 as bottom,
        score_lenient as aside
    from sittings
    inner join games using (game_id)
    union all
    select
        sittings.*,
        if(seat_sums.actor = sittings.actor, 'own', 'partners') as measure,
        risk - n_losses as top,
        n_plays as bottom,
        n_losses as aside
    from sittings
    inner join seat_sums using (game_id)
    where company != 'people' or seat_sums.actor_kind = 'human' or seat_sums.actor = sittings.actor
),

estimates as (
    select unnest(group_key), * exclude (group_key)
    from ratio_of(
            'ratios', within_dataset(['actor', 'company', 'measure']), top, bottom, beside := aside
        )
)

select
    columns(within_dataset(['actor', 'company'])),
    max(n) filter (measure = 'score') as n_games,
    max(estimate) filter (measure = 'score') as mean_score,
    max(ci_low) filter (measure = 'score') as score_ci_low,
    max(ci_high) filter (measure = 'score') as score_ci_high,
    max(beside_estimate) filter (measure = 'score') as mean_score_lenient,
    max(estimate) filter (measure = 'strike-outs') as strikeout_rate,
    coalesce(max(weight) filter (measure = 'own'), 0)::bigint as n_plays,
    max(beside_estimate) filter (measure = 'own') as loss_rate,
    max(estimate) filter (measure = 'own') as gap,
    max(ci_low) filter (measure = 'own') as ci_low,
    max(ci_high) filter (measure = 'own') as ci_high,
    max(beside_estimate) filter (measure = 'partners') as partner_loss,
    max(estimate) filter (measure = 'partners') as partners_gap,
    max(ci_low) filter (measure = 'partners') as partners_ci_low,
    max(ci_high) filter (measure = 'partners') as partners_ci_high,
    max(unit) filter (measure = 'score') as unit
from estimates
group by all
order by all;

-- Question: what goes on an actor's card?
-- Grain:    one row per (GRAIN, actor, measure).
-- version: 4
create view actor_summary as
with ratios as (
    select
        *, 'score' as measure,
        coalesce(score, 0) as numerator, (score is not null)::integer as denominator
    from actor_games
    union all by name
    select
        *,
        case when is_own then 'own gap' else 'partners'' gap' end as measure,
        gap_of(risk, n_losses) as numerator,
        n_plays as denominator
    from plays_around_actor
    union all by name
    select *, 'discard gap' as measure, gap_of(p_loss, is_loss) as numerator, 1 as denominator
    from discard_risks
    union all by name
    select *, 'hint signal' as measure, gap_of(p_loss, is_loss) as numerator, 1 as denominator
    from hint_risks
),

measures as (
    select
        * replace (
            weight::bigint as n,
            if(measure = 'score', clipped_score(ci_low, variant), ci_low) as ci_low,
            if(measure = 'score', clipped_score(ci_high, variant), ci_high) as ci_high
        ),
        if(measure = 'score', n - weight::bigint, null) as n_truncated
    from ratio_by('ratios', within_dataset(['actor', 'measure']))
    union all by name
    select *, n_plays as n, loss_rate as estimate from actor_loss
    union all by name
    select *, 'share of the ceiling' as measure, n_plays as n, ceiling_share as estimate
    from ceiling_by('counted_plays', within_dataset(['actor']))
    union all by name
    select * from hint_quality
)

select
    columns(within_dataset(['actor', 'measure'])), n, n_truncated, estimate, ci_low, ci_high, unit
from measures
order by all;

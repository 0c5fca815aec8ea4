-- Question: what goes on an actor's card?
-- Grain:    one row per (dataset, n_players, variant, setting, actor, measure).
-- Caveat:   decks are the clusters, because a panel plays the same ones in every pairing.
-- version: 1
create view actor_summary as
with around as materialized (
    select * from by_deck('plays_around_actor')
),

hints_by_deck as materialized (
    select * from by_deck('counted_hints')
),

lineups as (
    select distinct dataset, n_players, variant, setting, actor, game_id, score
    from counted_seats
    inner join (select game_id, score from games) using (game_id)
),

ratios as (
    select *, 'score' as measure, score as numerator, 1 as denominator from by_deck('lineups')
    union all by name
    select
        *,
        case when is_own then 'own gap' else 'partners'' gap' end as measure,
        risk - n_losses as numerator,
        n_plays as denominator
    from around
    union all by name
    select *, 'discard gap' as measure, p_loss - is_loss::integer as numerator, 1 as denominator
    from by_deck('discard_risks')
    union all by name
    select *, 'hint signal' as measure, p_loss - is_loss::integer as numerator, 1 as denominator
    from by_deck('hint_risks')
),

losses as (
    select
        *,
        case when is_own then 'Player Loss' else 'Partner Loss' end as measure,
        n_losses as numerator,
        n_plays as denominator
    from around
),

own_plays as (
    select * from by_deck('counted_plays')
),

measures as (
    select * replace (weight::bigint as n)
    from ratio_by('ratios', within_dataset(['actor', 'measure']))
    union all by name
    select * replace (weight::bigint as n)
    from rate_by('losses', within_dataset(['actor', 'measure']))
    union all by name
    select *, 'share of the ceiling' as measure, n_plays as n, ceiling_share as estimate
    from ceiling_by('own_plays', within_dataset(['actor']))
    union all by name
    select * from hint_quality_by('hints_by_deck', within_dataset(['actor']))
)

select dataset, n_players, variant, setting, actor, measure, n, estimate, ci_low, ci_high
from measures
order by all;

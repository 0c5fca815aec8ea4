-- Question: how would people fare with each agent that has played human-proxy, and how did they
--           with HanabiData's agents?
-- Grain:    one row per (dataset, partner, is_predicted).
-- Caveat:   a prediction's range combines its sampling error with the proxy's error in validation.
-- version: 3
create view predicted_with_people as
with proxy_seats as (
    -- A run that an error stopped is no fair sample.
    select *
    from counted_seats
    anti join rejects using (dataset)
    where actor = 'human-proxy' and n_players = 2
),

margins as (
    select measure, margin from proxy_errors where study = 'people' and predictor = 'clone'
),

predicted as (
    select
        *,
        sqrt(greatest(ci_high - estimate, estimate - ci_low) ** 2 + margin ** 2) as reach,
        case measure when 'gap' then -1 else 0 end as lowest,
        case when starts_with(measure, 'score') then 25 else 1 end as highest
    from outcomes_by('proxy_seats', within_dataset(['partner']))
    inner join margins using (measure)
),

measures as (
    select
        dataset, n_players, variant, hand_size, setting, partner, measure, n_games, estimate,
        true as is_predicted,
        clipped(estimate - reach, lowest, highest) as ci_low,
        clipped(estimate + reach, lowest, highest) as ci_high,
        'games and validation error' as unit
    from predicted
    union all by name
    select
        'hanabidata' as dataset, 2 as n_players, 'No Variant' as variant, 5 as hand_size,
        'human-ai' as setting, partner, measure, actual as estimate, false as is_predicted,
        ci_low, ci_high, unit
    from proxy_validation
    where study = 'people' and predictor = 'clone' and actual is not null
)

select
    dataset, n_players, variant, hand_size, setting, partner, is_predicted,
    max(n_games) as n_games,
    max(estimate) filter (measure = 'gap') as gap,
    max(ci_low) filter (measure = 'gap') as ci_low,
    max(ci_high) filter (measure = 'gap') as ci_high,
    max(estimate) filter (measure = 'loss_rate') as loss_rate,
    max(ci_low) filter (measure = 'loss_rate') as loss_ci_low,
    max(ci_high) filter (measure = 'loss_rate') as loss_ci_high,
    max(estimate) filter (measure = 'score') as mean_score,
    max(ci_low) filter (measure = 'score') as score_ci_low,
    max(ci_high) filter (measure = 'score') as score_ci_high,
    max(estimate) filter (measure = 'score_lenient') as mean_score_lenient,
    max(ci_low) filter (measure = 'score_lenient') as lenient_ci_low,
    max(ci_high) filter (measure = 'score_lenient') as lenient_ci_high,
    max(unit) filter (measure = 'score') as unit
from measures
group by all
order by all;

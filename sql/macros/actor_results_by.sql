-- Question: what are an actor's score, its gap and its partners' gap in each group? `tbl` has the
--           columns numerator, denominator and second_numerator for each `measure`: score,
--           strike-outs, own (its plays) and partners (theirs). In the first two a game that was
--           cut short has a denominator of 0.
-- Grain:    one row per combination of the columns that dims names.
-- version: 2
create macro actor_results_by(tbl, dims) as table
    select
        columns(dims),
        (max(weight) filter (measure = 'score'))::bigint as n_games,
        (max(n - weight) filter (measure = 'score'))::bigint as n_truncated,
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
        max(estimate / nullif(estimate + beside_estimate, 0)) filter (measure = 'own')
            as ceiling_share,
        coalesce(max(weight) filter (measure = 'partners'), 0)::bigint as n_partner_plays,
        max(beside_estimate) filter (measure = 'partners') as partner_loss,
        max(estimate) filter (measure = 'partners') as partners_gap,
        max(ci_low) filter (measure = 'partners') as partners_ci_low,
        max(ci_high) filter (measure = 'partners') as partners_ci_high,
        coalesce(max(unit) filter (measure = 'score'), max(unit) filter (measure = 'own')) as unit
    from (
        select unnest(group_key), * exclude (group_key)
        from ratio_of(
                tbl, list_append(dims, 'measure'), numerator, denominator,
                beside := second_numerator
            )
    )
    group by all
    order by all;

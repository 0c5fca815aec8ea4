-- Question: what do each group's games score, under both rules, and how often do they strike out?
-- Grain:    one row per measure and combination of the columns that dims names.
-- Caveat:   of the finished games. n_truncated counts the others.
-- version: 4
create macro scores_by(tbl, dims) as table
    with measures as (
        select
            columns(list_append(of_games(dims), 'game_id')),
            end_reason as cgap_end,
            if_finished(end_reason, score) as strict,
            if_finished(end_reason, score_lenient) as lenient,
            (end_reason = 'strikeout')::double as "strike-out rate",
            case when end_reason != 'strikeout' then strict end as "when surviving",
            case when end_reason in ('strikeout', 'truncated') then lenient end
                as "at the third strike"
        from query_table(tbl)
    ),

    points as (
        select * from measures
        unpivot (value for measure in (
            strict, lenient, "strike-out rate", "when surviving", "at the third strike"
        ))
    )

    select * exclude (cgap_whole, cgap_variant)
    from (
        select
            unnest(group_key),
            -- The cast gives NULL if dims has no variant.
            (group_key::struct(measure varchar, variant varchar)).variant as cgap_variant,
            weight::bigint as n_games,
            n - weight::bigint as n_truncated,
            estimate,
            case when weight > 1
                    then sqrt(greatest(0, beside_estimate - estimate ** 2) * weight / (weight - 1))
            end as sd,
            case when group_key.measure = 'strike-out rate'
                    then wilson_bound(estimate, se, weight, freedom + 1, -1)
                else clipped_score(ci_low, cgap_variant)
            end as ci_low,
            case when group_key.measure = 'strike-out rate'
                    then wilson_bound(estimate, se, weight, freedom + 1, 1)
                else clipped_score(ci_high, cgap_variant)
            end as ci_high,
            unit
        from ratio_of(
                'points', list_append(of_games(dims), 'measure'),
                value, if_finished(cgap_end, 1), beside := value * value
            )
    )
    order by all;

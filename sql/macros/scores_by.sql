-- Question: what do each group's games score, under both rules, and how often do they strike out?
-- Grain:    one row per measure and combination of the columns that dims names.
-- version: 2
create macro scores_by(tbl, dims) as table
    with measures as (
        select
            columns(list_append(of_games(dims), 'game_id')),
            score as strict,
            score_lenient as lenient,
            (end_reason = 'strikeout')::integer as "strike-out rate",
            case when end_reason != 'strikeout' then score end as "when surviving",
            case when end_reason = 'strikeout' then score_lenient end as "at the third strike"
        from query_table(tbl)
    ),

    points as (
        select * from measures
        unpivot (value for measure in (
            strict, lenient, "strike-out rate", "when surviving", "at the third strike"
        ))
    )

    select * exclude (cgap_whole)
    from (
        select
            unnest(group_key),
            n as n_games,
            estimate,
            sqrt(greatest(0, beside_estimate - estimate ** 2) * n / nullif(n - 1, 0)) as sd,
            case when group_key.measure = 'strike-out rate'
                    then wilson_bound(estimate, se, n, freedom + 1, -1)
                else ci_low
            end as ci_low,
            case when group_key.measure = 'strike-out rate'
                    then wilson_bound(estimate, se, n, freedom + 1, 1)
                else ci_high
            end as ci_high,
            unit
        from ratio_of(
                'points', list_append(of_games(dims), 'measure'), value, 1, beside := value * value
            )
    )
    order by all;

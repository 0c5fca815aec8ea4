-- Question: what do each group's games score, under both rules, and how often do they strike out?
-- Grain:    one row per measure and combination of the columns that dims names.
-- version: 1
create macro scores_by(tbl, dims) as table
    with measures as (
        select
            columns(dims),
            score as strict,
            score_lenient as lenient,
            (end_reason = 'strikeout')::integer as "strike-out rate",
            case when end_reason != 'strikeout' then score end as "when surviving",
            case when end_reason = 'strikeout' then score_lenient end as "at the third strike"
        from query_table(tbl)
    ),

    per_group as (
        select
            columns(dims),
            measure,
            count(*) as n_games,
            avg(value) as estimate,
            stddev_samp(value) as sd,
            clustered_se(value, 1) as se
        from measures
        unpivot (value for measure in (
            strict, lenient, "strike-out rate", "when surviving", "at the third strike"
        ))
        group by all
    )

    select
        * exclude (se),
        case when measure = 'strike-out rate' then wilson_bound(estimate, se, n_games, n_games, -1)
            else estimate - t_quantile(n_games) * se
        end as ci_low,
        case when measure = 'strike-out rate' then wilson_bound(estimate, se, n_games, n_games, 1)
            else estimate + t_quantile(n_games) * se
        end as ci_high
    from per_group
    order by all;

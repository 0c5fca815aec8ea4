-- Question: what is sum(top) / sum(bottom) in each group of a table with a game_id, and its
--           interval? Every interval in the views comes from here. All but tbl and dims are
--           expressions: `beside` is a second numerator that needs no interval, `cluster` overrides
--           the independent unit, and the ratio of the rows whose `sign` is -1 is subtracted.
-- Grain:    one row per group_key, a struct of the columns that dims names and cgap_whole.
-- version: 1
create macro ratio_of(tbl, dims, top, bottom, beside := null, cluster := null, sign := 1) as table
    with cgap_games as materialized (
        select * from game_sums(tbl, dims, top, bottom, beside, cluster, sign)
    ),

    cgap_totals as materialized (
        select * from side_totals('cgap_games')
    ),

    cgap_units as materialized (
        select * from in_units('cgap_games', 'cgap_totals')
    ),

    cgap_estimates as (
        select
            group_number, group_key,
            sum(n)::bigint as n, sum(n_games)::bigint as n_games, sum(weight) as weight,
            sum(side * ratio) as estimate, sum(side * beside_ratio) as beside_estimate
        from cgap_totals
        group by all
    )

    select
        * exclude (group_number),
        estimate - t_quantile(freedom + 1) * se as ci_low,
        estimate + t_quantile(freedom + 1) * se as ci_high
    from cgap_estimates
    left join jackknife('cgap_units') using (group_number);

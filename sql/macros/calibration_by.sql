-- Question: how often do each group's plays fail in each tenth of the posterior's range?
-- Grain:    one row per p_bin and combination of the columns that dims names.
-- version: 3
create macro calibration_by(tbl, dims, cluster := null) as table
    with cgap_binned as (
        select *, risk_bin(p_loss) as p_bin from query_table(tbl)
    )

    select * exclude (cgap_whole)
    from (
        select
            unnest(group_key),
            n as n_plays,
            n_games,
            beside_estimate as mean_p,
            estimate as loss_rate,
            wilson_bound(estimate, se, n, freedom + 1, -1) as ci_low,
            wilson_bound(estimate, se, n, freedom + 1, 1) as ci_high,
            unit
        from ratio_of(
                'cgap_binned', list_append(dims, 'p_bin'), is_loss, 1,
                beside := p_loss, cluster := cluster
            )
    )
    order by all;

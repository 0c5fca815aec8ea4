-- Question: what is the convention gap in each group of a table with game_id, p_loss and is_loss?
--           The interval is over the people, teams or decks of those games, unless `cluster := COL`
--           names another unit.
-- Grain:    one row per combination of the columns that dims names, which may be none.
-- version: 2
create macro gap_by(tbl, dims, cluster := null) as table
    select * exclude (cgap_whole)
    from (
        select
            unnest(group_key),
            n as n_plays,
            n_games,
            estimate + beside_estimate as mean_p,
            beside_estimate as loss_rate,
            estimate as gap,
            se as gap_se,
            ci_low,
            ci_high,
            estimate / nullif(estimate + beside_estimate, 0) as ceiling_share,
            unit,
            n_clusters
        from ratio_of(tbl, dims, gap_of(p_loss, is_loss), 1, beside := is_loss, cluster := cluster)
    )
    order by all;

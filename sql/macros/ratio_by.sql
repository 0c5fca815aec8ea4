-- Question: what is sum(numerator) / sum(denominator) in each group of a table with those columns?
--           A mean is the ratio with a denominator of 1.
-- Grain:    one row per combination of the columns that dims names.
-- version: 2
create macro ratio_by(tbl, dims, cluster := null) as table
    select * exclude (cgap_whole)
    from (
        select
            unnest(group_key),
            n, n_games, weight, estimate, se, freedom, ci_low, ci_high, unit, n_clusters
        from ratio_of(tbl, dims, numerator, denominator, cluster := cluster)
    );

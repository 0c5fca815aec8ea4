-- Question: what is sum(numerator) / sum(denominator) in each group, with games as clusters?
--           A mean is the ratio with a denominator of 1.
-- Grain:    one row per combination of the columns that dims names.
-- version: 1
create macro ratio_by(tbl, dims) as table
    with per_game as (
        select
            columns(dims),
            game_id as game_key,
            count(*) as game_rows,
            sum(numerator::double) as game_total,
            sum(denominator::double) as game_size
        from query_table(tbl)
        where numerator is not null
        group by all
    ),

    per_group as (
        select
            columns(dims),
            sum(game_rows)::bigint as n,
            count(*) as n_games,
            sum(game_size) as weight,
            sum(game_total) / nullif(sum(game_size), 0) as estimate,
            case when sum(game_size) > 0 then clustered_se(game_total, game_size) end as se
        from per_game
        group by all
    )

    select
        *,
        estimate - t_quantile(n_games) * se as ci_low,
        estimate + t_quantile(n_games) * se as ci_high
    from per_group;

-- Question: what is the convention gap in each group of a table with game_id, p_loss and is_loss?
-- Grain:    one row per combination of the columns that dims names, which may be none.
-- Caveat:   games count as independent. Below 10 games there is no interval.
-- version: 1
create macro gap_by(tbl, dims) as table
    with keyed as (
        select *, game_id as game_key
        from query_table(tbl)
        where p_loss is not null and is_loss is not null
    ),

    per_game as (
        select
            columns(list_append(dims, 'game_key')),
            count(*) as game_plays,
            sum(p_loss) as game_risk,
            sum(is_loss::double) as game_losses
        from keyed
        group by all
    ),

    per_group as (
        select
            * exclude (game_key, game_plays, game_risk, game_losses),
            sum(game_plays)::bigint as n_plays,
            count(*) as n_games,
            sum(game_risk) / sum(game_plays) as mean_p,
            sum(game_losses) / sum(game_plays) as loss_rate,
            sum(game_risk - game_losses) / sum(game_plays) as gap,
            clustered_se(game_risk - game_losses, game_plays) as gap_se
        from per_game
        group by all
    )

    select
        *,
        gap - t_quantile(n_games) * gap_se as ci_low,
        gap + t_quantile(n_games) * gap_se as ci_high,
        gap / nullif(mean_p, 0) as ceiling_share
    from per_group
    order by all;

-- Question: how often do each group's plays fail in each tenth of the posterior's range?
-- Grain:    one row per p_bin and combination of the columns that dims names.
-- version: 1
create macro calibration_by(tbl, dims) as table
    with per_game as (
        select
            columns(dims),
            least(floor(p_loss * 10 + 1e-9), 9) / 10 as p_bin,
            game_id as game_key,
            count(*) as game_plays,
            sum(p_loss) as game_risk,
            sum(is_loss::integer)::bigint as game_losses
        from query_table(tbl)
        group by all
    ),

    per_bin as (
        select
            columns(dims),
            p_bin,
            sum(game_plays)::bigint as n_plays,
            count(*) as n_games,
            sum(game_risk) / sum(game_plays) as mean_p,
            sum(game_losses) / sum(game_plays) as loss_rate,
            clustered_se(game_losses, game_plays) as se
        from per_game
        group by all
    )

    select
        * exclude (se),
        wilson_bound(loss_rate, se, n_plays, n_games, -1) as ci_low,
        wilson_bound(loss_rate, se, n_plays, n_games, 1) as ci_high
    from per_bin
    order by all;

-- Question: how does each agent fare with each other one? (Figure A8)
-- Grain:    one row per (GRAIN, actor, partner).
-- Caveat:   the score pools both seatings, so its matrix is symmetric.
-- version: 4
create view cross_play as
with scores as (
    select *, if_finished(end_reason, score) as numerator, if_finished(end_reason, 1) as denominator
    from (
        select distinct columns(within_dataset(['actor', 'partner', 'game_id']))
        from counted_seats
        where setting = 'ai-ai'
    )
    inner join (select game_id, end_reason, score from games) using (game_id)
),

among_agents as (
    select * from counted_plays where setting = 'ai-ai'
),

scored as (
    select
        columns(within_dataset(['actor', 'partner'])),
        weight::bigint as n_games, n - weight::bigint as n_truncated,
        estimate as mean_score,
        clipped_score(ci_low, variant) as score_ci_low,
        clipped_score(ci_high, variant) as score_ci_high
    from ratio_by('scores', within_dataset(['actor', 'partner']))
),

gaps as (
    select * exclude (n_games, gap_se, ceiling_share, n_clusters)
    from gap_by('among_agents', within_dataset(['actor', 'partner']))
)

select * replace (coalesce(n_plays, 0) as n_plays) from scored natural left join gaps order by all;

-- Question: what does each kind of team score, and how often does it strike out?
-- Grain:    one row per (GAME_GRAIN, team).
-- Caveat:   people with agents are told apart by the agent. cross_play tells agents apart.
--           Scores are of the finished games, and n_truncated counts the others.
-- version: 4
create view team_results as
with teams as materialized (
    select * from game_teams
),

scores as (
    select
        unnest(group_key),
        weight::bigint as n_games, n - weight::bigint as n_truncated,
        estimate as mean_score,
        clipped_score(ci_low, group_key.variant) as score_ci_low,
        clipped_score(ci_high, group_key.variant) as score_ci_high,
        beside_estimate as mean_score_lenient
    from ratio_of(
            'teams', of_games(within_dataset(['team'])),
            if_finished(end_reason, score), if_finished(end_reason, 1), beside := score_lenient
        )
),

strikeouts as (
    select *, end_reason = 'strikeout' as numerator, if_finished(end_reason, 1) as denominator
    from teams
),

rates as (
    select
        columns(of_games(within_dataset(['team']))),
        estimate as strikeout_rate, ci_low, ci_high, unit
    from rate_by('strikeouts', of_games(within_dataset(['team'])))
)

select * exclude (cgap_whole) from scores natural join rates order by all;

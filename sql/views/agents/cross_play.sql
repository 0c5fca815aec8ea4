-- Question: how does each agent fare with each other one? (Figure A8)
-- Grain:    one row per (dataset, n_players, variant, setting, actor, partner).
-- Caveat:   the score pools both seatings, so its matrix is symmetric.
-- version: 1
create view cross_play as
with lineups as (
    select distinct dataset, n_players, variant, setting, actor, partner, game_id
    from counted_seats
    where setting = 'ai-ai'
),

scores as (
    select lineups.*, games.score as numerator, 1 as denominator
    from lineups
    inner join games using (game_id)
),

among_agents as (
    select * from counted_plays where setting = 'ai-ai'
)

select
    dataset, n_players, variant, setting, actor, partner,
    scored.n_games,
    scored.estimate as mean_score,
    scored.ci_low as score_ci_low,
    scored.ci_high as score_ci_high,
    coalesce(gaps.n_plays, 0) as n_plays,
    gaps.mean_p, gaps.loss_rate, gaps.gap, gaps.ci_low, gaps.ci_high
from ratio_by('scores', within_dataset(['actor', 'partner'])) as scored
left join gap_by('among_agents', within_dataset(['actor', 'partner'])) as gaps
    using (dataset, n_players, variant, setting, actor, partner)
order by all;

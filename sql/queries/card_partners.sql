-- Question: how does the actor $1 fare with each partner, and each partner with it?
with its_plays as (
    select * from by_deck('counted_plays') where actor = $1
),

their_plays as (
    select * replace (actor as partner) from by_deck('counted_plays') where partner = $1
),

lineups as (
    select distinct dataset, n_players, variant, setting, partner, game_id, score
    from counted_seats
    inner join (select game_id, score from games) using (game_id)
    where actor = $1
),

scores as (
    select *, score as numerator, 1 as denominator from by_deck('lineups')
)

select
    dataset, n_players, variant, setting, partner,
    scored.n as n_games,
    scored.estimate as mean_score, scored.ci_low as score_ci_low, scored.ci_high as score_ci_high,
    coalesce(own.n_plays, 0) as n_plays, own.gap, own.ci_low, own.ci_high,
    coalesce(theirs.n_plays, 0) as n_partner_plays, theirs.gap as partners_gap,
    theirs.ci_low as partners_ci_low, theirs.ci_high as partners_ci_high
from ratio_by('scores', within_dataset(['partner'])) as scored
left join gap_by('its_plays', within_dataset(['partner'])) as own
    using (dataset, n_players, variant, setting, partner)
left join gap_by('their_plays', within_dataset(['partner'])) as theirs
    using (dataset, n_players, variant, setting, partner)
order by all;

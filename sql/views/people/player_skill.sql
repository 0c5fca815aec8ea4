-- Question: how good is each person among humans, by their mean strict score? (Section 3.3)
-- Grain:    one row per (dataset, n_players, variant, player).
-- Caveat:   the paper's limits of 15 and 22 are of 25 points; they are scaled to other decks.
-- version: 1
create view player_skill as
with scored as (
    select
        counted_seats.dataset, counted_seats.n_players, counted_seats.variant, counted_seats.player,
        count(*) as n_games,
        avg(games.score) as mean_score
    from counted_seats
    inner join games using (game_id)
    where counted_seats.setting = 'human-human' and counted_seats.player is not null
    group by all
)

select
    *,
    case
        when mean_score * 5 >= 22 * n_suits(variant) then 'expert'
        when mean_score * 5 >= 15 * n_suits(variant) then 'intermediate'
        else 'beginner'
    end as skill
from scored;

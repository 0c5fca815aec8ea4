-- Question: how good is each person among humans, by their mean strict score? (Section 3.3)
-- Grain:    one row per (GRAIN, player) with a finished game.
-- Caveat:   the paper's limits of 15 and 22 are of 25 points; they are scaled to other decks.
-- version: 3
create view player_skill as
with scored as (
    select
        columns(within_dataset(['player'])),
        countif(is_completed)::bigint as n_games,
        countif(not is_completed)::bigint as n_truncated,
        avg(score) filter (is_completed) as mean_score
    from counted_seats
    inner join (select game_id, score from games) using (game_id)
    where setting = 'human-human' and player is not null
    group by all
    having bool_or(is_completed)
)

select
    *,
    case
        when mean_score * 5 >= 22 * n_suits(variant) then 'expert'
        when mean_score * 5 >= 15 * n_suits(variant) then 'intermediate'
        else 'beginner'
    end as skill
from scored;

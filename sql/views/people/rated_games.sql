-- Question: what gap did each person reach in the game after which they rated the agent?
-- Grain:    one row per survey and question, for games in which the person played a card.
-- version: 1
create view rated_games as
with ratings as (
    select dataset, source_id, replace(question, '_rating', '') as question, rating
    from surveys
    unpivot (rating for question in (intention_rating, skill_rating, like_rating))
)

select
    counted_plays.dataset, counted_plays.n_players, counted_plays.variant, counted_plays.setting,
    ratings.question, ratings.rating, game_id,
    count(*) as n_plays,
    avg(counted_plays.p_loss - counted_plays.is_loss::integer) as gap
from ratings
inner join games using (dataset, source_id)
inner join counted_plays using (game_id)
where counted_plays.actor_kind = 'human'
group by all;

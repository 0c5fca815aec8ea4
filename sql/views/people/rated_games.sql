-- Question: what gap did each person reach in the game after which they rated the agent?
-- Grain:    one row per survey and question, for games in which the person played a card.
-- version: 3
create view rated_games as
with ratings as (
    select dataset, source_id, replace(question, '_rating', '') as question, rating
    from surveys
    unpivot (rating for question in (intention_rating, skill_rating, like_rating))
)

select
    columns(within_dataset(['question', 'rating', 'game_id'])),
    count(*) as n_plays,
    avg(gap_of(p_loss, is_loss)) as gap
from counted_plays
inner join (
    select game_id, question, rating from ratings inner join games using (dataset, source_id)
) using (game_id)
where actor_kind = 'human'
group by all;

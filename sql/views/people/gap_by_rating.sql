-- Question: do people who reach a larger gap rate their agent higher? (after Appendix V)
-- Grain:    one row per (GRAIN, question, rating).
-- version: 2
create view gap_by_rating as
with rated_plays as (
    select counted_plays.*, rated_games.question, rated_games.rating
    from rated_games
    inner join counted_plays using (game_id)
    where counted_plays.actor_kind = 'human'
)

select * from gap_by('rated_plays', within_dataset(['question', 'rating']));

-- Question: which plays make a dataset's headline? As in the paper, those of finished games:
--           the people's where they played with agents, and otherwise all.
-- Grain:    one row per (game_id, turn).
-- version: 2
create view headline_plays as
select * from counted_plays where is_completed and (setting != 'human-ai' or actor_kind = 'human');

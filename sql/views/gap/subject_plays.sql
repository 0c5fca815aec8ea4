-- Question: to which of the paper's subjects does each play belong: a pair type, the humans with
--           one agent, or an agent?
-- Grain:    one row per counted play.
-- version: 3
create view subject_plays as
select
    counted_plays.*,
    coalesce(game_pair_types.pair_type, subject_of(setting, actor_kind, actor, partner)) as subject
from counted_plays
left join game_pair_types using (game_id);

-- Question: to which of the paper's subjects does each play belong: a pair type, the humans with
--           one agent, or an agent?
-- Grain:    one row per counted play.
-- version: 1
create view subject_plays as
select
    counted_plays.*,
    case
        when actor_kind = 'human' and setting = 'human-ai' then 'humans with ' || partner
        else coalesce(game_pair_types.pair_type, actor)
    end as subject
from counted_plays
left join game_pair_types using (game_id);

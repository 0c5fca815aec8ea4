-- Question: which plays contradict their posterior, or have a posterior that the UDF does not give?
select dataset, game_id, turn, p_loss, is_loss
from plays
where
    p_loss is null
    or p_loss = (not is_loss)::integer
    or (is_replayed and p_loss is distinct from p_life_loss(unseen, playable, hand, slot))
order by dataset, game_id, turn
limit 20;

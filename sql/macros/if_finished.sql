-- Question: what does a game add to a sum over finished games? `amount`, or 0 if it was cut short.
--           With this as both top and bottom of ratio_of, n minus weight counts those games.
-- version: 1
create macro if_finished(end_reason, amount) as if(end_reason = 'truncated', 0, amount::double);

-- Question: what does a game add to a sum over finished games? The ratio of this for a score to
--           this for 1 is their mean score, and its n less its weight counts the games cut short.
-- version: 1
create macro if_finished(end_reason, amount) as if(end_reason = 'truncated', 0, amount::double);

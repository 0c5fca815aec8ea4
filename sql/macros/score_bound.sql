-- Question: what is the least (side -1) or the most (side 1) that a game would have scored at its
--           end? One that was cut short could have struck out, or been perfect.
-- version: 1
create macro score_bound(end_reason, score, variant, side) as
case when end_reason != 'truncated' then score when side > 0 then 5 * n_suits(variant) else 0 end;

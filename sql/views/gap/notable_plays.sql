-- Question: which plays could serve as examples, and how well? A success is the bolder the higher
--           its risk, short of certainty. A misread failed on a hinted card, and is the costlier
--           the fewer lives and the more of the deck were left.
-- Grain:    one row per (game_id, turn).
-- version: 1
create view notable_plays as
select
    columns(within_dataset(['actor', 'partner'])),
    case when is_loss then 'costliest misread' else 'boldest success' end as example,
    case when is_loss then deck_left - 100 * lives + p_loss else p_loss end as prominence,
    game_id, turn, p_loss, n_hints, cue
from counted_plays
where is_replayed and p_loss > 0 and p_loss < 1 and (n_hints > 0 or not is_loss);

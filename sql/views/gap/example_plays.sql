-- Question: which plays show a group's gap best? Its boldest successes succeeded at the highest
--           risk short of certainty. Its costliest misreads failed on a hinted card, with the
--           fewest lives left and the most of the deck.
-- Grain:    up to three rows per (GRAIN, actor, partner, example).
-- version: 3
create view example_plays as
with candidates as (
    select
        columns(within_dataset(['actor', 'partner'])),
        case when is_loss then 'costliest misread' else 'boldest success' end as example,
        case when is_loss then deck_left - 100 * lives + p_loss else p_loss end as prominence,
        game_id, turn, p_loss, n_hints, cue
    from counted_plays
    where is_replayed and p_loss > 0 and p_loss < 1 and (n_hints > 0 or not is_loss)
),

best as (
    select
        columns(within_dataset(['actor', 'partner', 'example'])),
        max((prominence, game_id, turn, p_loss, n_hints, cue), 3) as found
    from candidates
    group by all
),

listed as (
    select * exclude (found), unnest(found) as play from best
)

select
    * exclude (play),
    play[1] as prominence, play[2] as game_id, play[3] as turn,
    play[4] as p_loss, play[5] as n_hints, play[6] as cue
from listed;

-- Question: which plays show a group's gap best? The boldest successes and the costliest misreads
--           among notable_plays.
-- Grain:    up to three rows per (GRAIN, actor, partner, example).
-- version: 4
create view example_plays as
with best as (
    select
        columns(within_dataset(['actor', 'partner', 'example'])),
        max((prominence, game_id, turn, p_loss, n_hints, cue), 3) as found
    from notable_plays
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

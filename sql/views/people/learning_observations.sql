-- Question: how does each person's gap develop over their games with one kind of partner? These
--           are the rows that `cgap learn` fits. (Appendix S)
-- Grain:    one row per (game_id, player), for people with 10 or more games with that partner.
-- Caveat:   games are ordered by time, or else by a numeric source id. Others are left out.
-- version: 1
create view learning_observations as
with game_gaps as (
    select
        dataset, n_players, variant, setting, partner, player, game_id,
        avg(p_loss - is_loss::integer) as gap
    from counted_plays
    where actor_kind = 'human' and player is not null
    group by all
),

dated as (
    select game_id, played_at, try_cast(source_id as bigint) as source_number
    from games
    where played_at is not null or (source_number is not null and source != 'hanabidata')
)

select
    game_gaps.*,
    row_number() over (person order by played_at, source_number, game_id) as game_number
from game_gaps
inner join dated using (game_id)
window person as (partition by dataset, n_players, variant, setting, partner, player)
qualify count(*) over person >= 10;

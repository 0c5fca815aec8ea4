-- Question: how does each person's gap develop over their games with one kind of partner? These
--           are the rows that `cgap learn` fits. (Appendix S)
-- Grain:    one row per (game_id, player), for people with 10 or more games with that partner.
-- Caveat:   games are ordered by time, or else by a numeric source id. Others are left out,
--           and so, as in the paper, are games that were cut short. Exported games have the order
--           that they came with.
-- version: 4
create view learning_observations as
with game_gaps as (
    select
        columns(within_dataset(['partner', 'player', 'game_id'])),
        avg(gap_of(p_loss, is_loss)) as gap
    from counted_plays
    where is_completed and actor_kind = 'human' and player is not null
    group by all
),

dated as (
    select game_id, deck_id, played_at, try_cast(source_id as bigint) as source_number
    from games
    where has_order(source, source_id, played_at, was_dated)
),

exported as (
    select game_id, player, min(exported_game_number) as brought from seats group by all
)

select
    * exclude (deck_id, played_at, source_number, person, brought),
    row_number() over (
        partition by person order by brought, played_at, source_number, deck_id, game_id
    ) as game_number
from (select *, row(*columns(within_dataset(['partner', 'player']))) as person from game_gaps)
inner join dated using (game_id)
inner join exported using (game_id, player)
where brought is distinct from 0
qualify count(*) over (partition by person) >= 10;

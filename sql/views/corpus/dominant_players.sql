-- Question: where did one person make over a quarter of a group's plays, and what is the gap
--           without the two busiest?
-- Grain:    one row per such (GRAIN, partner). NULL is any partner.
-- version: 3
create view dominant_players as
with with_partner as materialized (
    select
        columns(within_dataset(['partner', 'player'])),
        count(*) as n_plays,
        sum(gap_of(p_loss, is_loss)) as total
    from counted_plays
    where actor_kind = 'human' and player is not null
    group by all
),

per_player as (
    select * from with_partner where setting = 'human-ai'
    union all by name
    select columns(within_dataset(['player'])), sum(n_plays) as n_plays, sum(total) as total
    from with_partner
    group by all
),

ranked as (
    select
        *,
        row_number() over (
            partition by row(*columns(within_dataset(['partner'])))
            order by n_plays desc, total asc
        ) as place
    from per_player
)

select
    columns(within_dataset(['partner'])),
    count(*) as n_people,
    max(n_plays) / sum(n_plays) as top_share,
    sum(n_plays) filter (place <= 2) / sum(n_plays) as top_two_share,
    sum(total) / sum(n_plays) as gap,
    sum(total) filter (place > 2) / sum(n_plays) filter (place > 2) as gap_without_top_two
from ranked
group by all
having top_share > 0.25
order by all nulls first;

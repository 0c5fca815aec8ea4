-- Question: where did one person make over a quarter of a group's plays, and what is the gap
--           without the two busiest?
-- Grain:    one row per such (dataset, n_players, variant, setting, partner). NULL is any partner.
-- version: 1
create view dominant_players as
with per_player as (
    select
        dataset, n_players, variant, setting, partner, player,
        count(*) as n_plays,
        sum(p_loss - is_loss::integer) as total
    from counted_plays
    where actor_kind = 'human' and player is not null
    group by dataset, n_players, variant, setting, player, rollup (partner)
    having setting = 'human-ai' or partner is null
),

ranked as (
    select
        *,
        row_number() over (
            partition by dataset, n_players, variant, setting, partner
            order by n_plays desc, player asc
        ) as place
    from per_player
)

select
    dataset, n_players, variant, setting, partner,
    count(*) as n_people,
    max(n_plays) / sum(n_plays) as top_share,
    sum(n_plays) filter (place <= 2) / sum(n_plays) as top_two_share,
    sum(total) / sum(n_plays) as gap,
    sum(total) filter (place > 2) / sum(n_plays) filter (place > 2) as gap_without_top_two
from ranked
group by all
having top_share > 0.25
order by dataset, n_players, variant, setting, partner nulls first;

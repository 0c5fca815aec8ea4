-- Question: who played in which dataset, and was it against the panel named $1? Oldest first.
with cast_lists as (
    select
        seats.dataset, seats.actor, bool_or(games.source = $1) as is_panel,
        bool_or(seats.actor = seats.partner) as has_self_play
    from seats
    inner join games using (game_id)
    group by all
)

select dataset, actor, is_panel, is_panel and has_self_play and dataset != $1 as is_evaluation
from cast_lists
inner join (select name as dataset, min(rowid) as age from shards group by all) using (dataset)
order by age;

-- Question: which agents have played a panel, where, and what stopped them? Oldest first.
with panel_datasets as (
    select dataset from games group by dataset having bool_and(starts_with(source, 'panel-'))
),

panel_games as (
    select game_id, dataset, n_players, source as panel
    from games
    inner join panel_datasets using (dataset)
),

-- Of those in an evaluation, only the evaluated agent fills a whole table.
self_play as (
    select dataset, panel, n_players, min(actor) as actor
    from panel_games
    inner join (select game_id, actor from seats) using (game_id)
    group by game_id, dataset, panel, n_players
    having min(actor) = max(actor)
),

stops as (
    select dataset, min(reason) as stopped_by from rejects group by dataset
),

ages as (
    select name as dataset, min(place) as age
    from (select name, row_number() over () as place from shards)
    group by name
)

select dataset, actor, panel, n_players, stopped_by
from (select distinct * from self_play)
left join stops using (dataset)
inner join ages using (dataset)
order by age, actor;

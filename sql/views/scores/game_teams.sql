-- Question: which kind of team played each game? People with agents are told apart by the agents.
-- Grain:    one row per counted game.
-- version: 1
create view game_teams as
with agents as (
    select game_id, string_agg(distinct actor, ' + ' order by actor) as agents
    from seats
    where setting = 'human-ai' and actor_kind = 'agent'
    group by all
)

select
    columns(of_games(within_dataset(['game_id', 'score', 'score_lenient', 'end_reason']))),
    coalesce('humans with ' || agents, 'all teams') as team
from counted_games
left join agents using (game_id);

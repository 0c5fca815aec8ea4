-- Question: how many of the values in `cgap_values` belong to one person or one team alone?
with per_value as (
    select
        value,
        count(distinct player) = 1 or count(distinct team_id) <= 1 as is_personal,
        count(distinct game_id) as n_games
    from cgap_values
    where value is not null
    group by value
)

select
    count(*) as n_values,
    countif(is_personal) as n_personal,
    coalesce(max(n_games) > 1, false) as is_repeated,
    coalesce(min(value, 20), []) as examples,
    (select count(distinct team_id) from cgap_values where value is not null) as n_teams
from per_value;

-- Question: whose moves does each side of `selection` have, and how many of its games were cut
--           short or left out?
select
    side,
    list(distinct actor order by actor) filter (left_out_as is null) as actors,
    count(value) filter (left_out_as is null) as n,
    avg(value) filter (left_out_as is null) as mean,
    count(distinct game_id) filter (
        coalesce(left_out_as, 'truncated') = 'truncated'
        and game_id in (select games.game_id from games where not games.is_completed)
    ) as n_truncated,
    count(distinct game_id) filter (left_out_as = 'screened') as n_screened
from selection
group by all
order by side desc;

-- Question: whose moves does each side of `selection` have, and how many games were left out of it?
select
    side,
    list(distinct actor order by actor) filter (left_out_as is null) as actors,
    count(distinct game_id) filter (left_out_as = 'truncated') as n_truncated,
    count(distinct game_id) filter (left_out_as = 'screened') as n_screened
from selection
group by all
order by side desc;

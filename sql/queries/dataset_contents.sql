-- Question: how many rows of each kind have the datasets $1?
with everything as (
    select dataset, 'games' as kind from games
    union all
    select dataset, 'surveys' as kind from surveys
    union all
    select dataset, 'rejects' as kind from rejects
    union all
    select dataset, 'histories' as kind from histories
    union all
    select dataset, 'screened seats' as kind from screened_seats
    union all
    select dataset, 'learning fits' as kind from learning_fits
)

select dataset, kind, count(*) as n_rows
from everything
where list_contains($1::varchar[], dataset)
group by all
order by all;

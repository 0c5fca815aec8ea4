-- Question: what share of each group of `selection` did its busiest person make?
with per_player as (
    select group_key, person, count(*) as n_plays from selection group by all
)

select group_key, max(n_plays) filter (person is not null) / sum(n_plays) as top_share
from per_player
group by all
order by group_key;

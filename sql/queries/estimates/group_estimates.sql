-- Question: what is the estimate for each group of `selection`, and what was left out of it?
with counted as (
    select * from selection where left_out_as is null
),

per_person as (
    select labels, person, count(*) as n_rows, bool_or(cluster_key is null) as has_unknown
    from counted
    group by all
),

per_group as (
    select
        labels,
        max(n_rows) filter (person is not null) / sum(n_rows) as top_share,
        bool_or(has_unknown) as has_unknown
    from per_person
    group by all
),

left_out as (
    select
        labels,
        count(distinct game_id) filter (left_out_as = 'screened') as n_screened,
        count(value) as n_rows
    from selection
    where left_out_as is not null
    group by all
),

truncated as (
    select labels, count(distinct game_id) as n_truncated
    from counted
    semi join (select game_id from games where not is_completed) using (game_id)
    group by all
),

estimates as (
    select group_key.labels, * exclude (group_key)
    from ratio_of(
            'counted', ['labels'], value, 1,
            beside := observed, cluster := cluster_key, sign := side
        )
)

select
    labels, estimates.* exclude (labels), top_share, has_unknown,
    coalesce(n_truncated, 0) as n_truncated, coalesce(n_screened, 0) as n_screened
from estimates
inner join per_group using (labels)
left join truncated using (labels)
full join left_out using (labels)
where n > 0 or n_rows > 0
order by labels;

-- Question: what does ratio_of give for each `study`, where the units are known and unlinked?
--           `unit_sums` has one row for each, with its sums on the two sides.
with influences as (
    select
        study,
        sum(total) over whole / sum(size) over whole as ratio,
        size / sum(size) over whole as share,
        (total - size * ratio) / sum(size) over whole as influence,
        coalesce(sum(other_total) over whole / nullif(sum(other_size) over whole, 0), 0)
            as other_ratio,
        other_size / greatest(1, sum(other_size) over whole) as other_share,
        (other_size * other_ratio - other_total) / greatest(1, sum(other_size) over whole)
            as other_influence
    from unit_sums
    where size > 0 or other_size > 0
    window whole as (partition by study)
),

estimates as (
    select
        study,
        any_value(ratio - other_ratio) as estimate,
        t_quantile(degrees_of_freedom(share, other_share) + 1)
        * sqrt(sum(squared_deviation(influence, share, other_influence, other_share))) as margin,
        countif(share > 0) >= fewest_clusters() as is_enough
    from influences
    group by study
)

select
    study, estimate,
    if(is_enough, estimate - margin, null) as ci_low,
    if(is_enough, estimate + margin, null) as ci_high
from estimates
order by study;

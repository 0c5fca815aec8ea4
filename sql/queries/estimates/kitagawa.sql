-- Question: how much of the difference between two sides is a change in the mix of strata, and how
--           much a change within strata? (Appendix X)
-- Caveat:   a stratum that one side lacks counts wholly as mix.
with cells as (
    select
        stratum,
        countif(side > 0)::bigint as n_a,
        countif(side < 0)::bigint as n_b,
        avg(value) filter (side > 0) as mean_a,
        avg(value) filter (side < 0) as mean_b
    from selection
    where left_out_as is null
    group by all
)

select
    *,
    n_a / sum(n_a) over () as share_a,
    n_b / sum(n_b) over () as share_b,
    (share_a - share_b) * (coalesce(mean_a, mean_b) + coalesce(mean_b, mean_a)) / 2 as mix,
    coalesce(mean_a - mean_b, 0) * (share_a + share_b) / 2 as within
from cells
order by stratum;

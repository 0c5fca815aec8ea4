-- Question: how much of the difference between two sides is a change in the mix of plays, and how
--           much a change within strata? (Appendix X)
-- Caveat:   a stratum that one side lacks counts wholly as mix.
with cells as (
    select
        stratum,
        countif(side = 'a')::bigint as n_a,
        countif(side = 'b')::bigint as n_b,
        avg(p_loss - is_loss::integer) filter (side = 'a') as gap_a,
        avg(p_loss - is_loss::integer) filter (side = 'b') as gap_b
    from sides
    group by all
)

select
    *,
    n_a / sum(n_a) over () as share_a,
    n_b / sum(n_b) over () as share_b,
    (share_a - share_b) * (coalesce(gap_a, gap_b) + coalesce(gap_b, gap_a)) / 2 as mix,
    coalesce(gap_a - gap_b, 0) * (share_a + share_b) / 2 as within
from cells
order by stratum;

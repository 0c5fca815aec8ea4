-- Question: what does the bootstrap resample for each group of `selection`? Units with equal sums
--           are listed once, with a count.
with counted as (
    select * from selection where left_out_as is null
),

sums as materialized (
    select *
    from game_sums('counted', ['labels'], value, 1, null, cluster_key, side)
),

totals as materialized (
    select * from side_totals('sums')
),

-- Rounding makes the sums independent of the order in which threads add them.
per_unit as (
    select
        group_number,
        unit_id,
        [
            round(sum(total * (side > 0)::integer), 9), sum(size * (side > 0)::integer),
            round(sum(total * (side < 0)::integer), 9), sum(size * (side < 0)::integer)
        ] as unit_sums
    from in_units('sums', 'totals')
    group by all
),

counts as (
    select group_number, unit_sums, count(*) as n from per_unit group by all
)

select
    labels,
    list(unit_sums order by unit_sums) as sums, list(n order by unit_sums) as copies
from counts
inner join (select distinct group_number, group_key.labels from totals) using (group_number)
group by all
order by labels;

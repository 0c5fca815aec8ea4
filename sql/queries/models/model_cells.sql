-- Question: what is a model fitted to? The sums of `selection` for each group, each set of values
--           of its variables (`terms`), and each independent unit. The unit is that of the whole
--           group, and teams are split by deck, since they may share decks.
with counted as (
    select * from selection where left_out_as is null
),

sums as materialized (
    select *
    from game_sums('counted', ['labels', 'terms'], value, 1, null, cluster_key, 1)
),

group_sums as (
    select * replace (group_key.labels as group_key) from sums
),

bases as (
    select group_key as labels, group_number as fit_number, basis from side_totals('group_sums')
),

totals as materialized (
    select cells.* exclude (basis), bases.basis, bases.fit_number
    from side_totals('sums') as cells
    inner join bases on cells.group_key.labels = bases.labels
),

cells as (
    select
        group_number, basis, unit_id,
        if(basis = 'teams', deck_id, 0) as deck_id,
        sum(size) as size, sum(total) as total
    from in_units('sums', 'totals')
    group by all
)

select
    totals.fit_number, cells.group_number as design_row, cells.basis, unit_id, deck_id, size, total,
    unnest(totals.group_key.terms)
from cells
inner join totals using (group_number)
order by design_row, unit_id, deck_id;

-- Question: how much do each group's hints rule out, and how often do they touch playable cards?
-- Grain:    one row per measure and combination of the columns that dims names.
-- Caveat:   playability pools cards; the two disambiguations average over hints.
-- version: 3
create macro hint_quality_by(tbl, dims) as table
    with per_game as (
        select
            columns(list_append(dims, 'game_id')),
            ['disambiguation', 'disambiguation_touched', 'playability'] as measures,
            [sum(disambiguation), sum(disambiguation_touched), sum(n_playable)] as totals,
            [count(disambiguation), count(disambiguation_touched), sum(n_touched)] as sizes
        from query_table(tbl)
        group by all
    ),

    measured as (
        select
            * exclude (measures, totals, sizes),
            unnest(measures) as measure,
            unnest(totals) as numerator,
            unnest(sizes) as denominator
        from per_game
    )

    select
        columns(list_append(dims, 'measure')), weight::bigint as n, estimate,
        clipped(ci_low, 0, 1) as ci_low, clipped(ci_high, 0, 1) as ci_high, unit
    from ratio_by('measured', list_append(dims, 'measure'))
    order by all;

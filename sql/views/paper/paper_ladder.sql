-- Question: which gaps does the paper print for the released Off-Belief Learning agents?
--           (Tables 5 and A13, Appendix X)
-- Grain:    one row per (comparison, level, hint_count).
-- Caveat:   for labelled comparison only.
-- version: 1
create view paper_ladder as
with by_hints (level, points) as (
    values
    (1, [-11.7, 5.0, 0.2]),
    (2, [6.5, 22.1, 0.5]),
    (3, [16.8, 29.0, 0.7]),
    (4, [15.4, 32.8, 1.0]),
    (5, [21.0, 34.4, 1.3])
),

of_level_1 (comparison, level, points) as (
    values
    ('seeds', 1, 1.22),
    ('partner', 2, 1.0),
    ('partner', 3, 0.6),
    ('partner', 4, 0.3),
    ('partner', 5, 0.1)
)

select
    'level' as comparison, replace(dataset, 'obl-', '')::integer as level, 'any' as hint_count,
    replace(printed, ' pp', '')::double / 100 as published, noise_sd
from paper_figures
where place = 'Table 5' and analysis = 'gap_by_setting' and quantity = 'gap'
union all by name
select
    'hints' as comparison, level, unnest(['0', '1', '2+']) as hint_count,
    unnest(points) / 100 as published
from by_hints
union all by name
select comparison, level, 'any' as hint_count, points / 100 as published from of_level_1;

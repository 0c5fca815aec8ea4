-- Question: how wide is the interval of people's gap when plays, games or people are resampled?
--           (Table 2)
-- Grain:    one row per (dataset, unit).
-- Caveat:   these are the paper's percentile bootstraps. All other views use the jackknife.
-- version: 1
create view paper_intervals as
select
    dataset,
    replace(analysis, 'bootstrap by ', '') as unit,
    (any_value(value) filter (quantity = 'n_clusters'))::bigint as n_clusters,
    any_value(value) filter (quantity = 'gap') as gap,
    any_value(value) filter (quantity = 'ci_low') as ci_low,
    any_value(value) filter (quantity = 'ci_high') as ci_high
from paper_measurements
where starts_with(analysis, 'bootstrap by ') and subject = '' and dataset != 'rule-agents'
group by all
order by dataset asc, n_clusters desc;

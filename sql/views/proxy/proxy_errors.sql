-- Question: how far off was each predictor, for partners that it never saw?
-- Grain:    one row per (study, predictor, measure).
-- Caveat:   the margin takes errors to be normal around 0. With people there are only three.
-- version: 1
create view proxy_errors as
select
    study, predictor, measure,
    count(*) as n,
    avg(abs(predicted - actual)) as mean_error,
    max(abs(predicted - actual)) as largest_error,
    t_quantile(count(*) + 1) * sqrt(avg((predicted - actual) ** 2)) as margin
from proxy_validation
where actual is not null
group by all
order by all;

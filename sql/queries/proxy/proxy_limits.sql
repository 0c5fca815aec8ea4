-- Question: how far off was the proxy in validation, and how far from its data did that take it?
select
    measure, n, mean_error, margin,
    (
        select max(predicted) from proxy_validation
        where study = 'people' and measure = 'unfamiliar_share'
    ) as most_unfamiliar
from proxy_errors
where study = 'people' and predictor = 'clone' and measure = $1;

-- Question: how far off was the proxy in validation, in the measure $1?
select n, margin
from proxy_errors
where study = 'people' and predictor = 'clone' and measure = $1;

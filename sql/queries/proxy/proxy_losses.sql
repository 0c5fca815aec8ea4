-- Question: how often did human-proxy's plays fail with the agent $2 in the dataset $1, and how
--           often did people's at most?
select
    coalesce(avg(is_loss::double), 0) as loss_rate,
    (
        select max(actual) from proxy_validation where study = 'people' and measure = 'loss_rate'
    ) as highest_real
from counted_plays
where dataset = $1 and actor = 'human-proxy' and partner = $2;

-- Question: what do the paper's tests across its three corpora compare?
select
    measure as outcome, dataset as subject, n_games as n, estimate as mean, sd * sd as variance,
    measure = 'strike-out rate' as is_binary
from score_summary
where n_games > 1
union all
select
    'zero-hint success' as outcome, dataset as subject, count(*) as n,
    avg((not is_loss)::integer) as mean, var_samp(is_loss::integer) as variance, true as is_binary
from headline_plays
where n_hints = 0
group by dataset
having count(*) > 1
order by all;

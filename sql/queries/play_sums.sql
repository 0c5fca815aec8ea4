-- Question: as cluster_sums, where each row of `selection` is its own cluster.
with distinct_values as (
    select group_key, p_loss, is_loss::integer as losses, p_loss - losses as total, count(*) as n
    from selection
    group by all
)

select
    group_key,
    sum(n)::bigint as n_plays,
    sum(n * p_loss) / sum(n) as mean_p,
    sum(n * losses) / sum(n) as loss_rate,
    sum(n * total) / sum(n) as gap,
    n_plays as n_clusters,
    false as has_unknown,
    t_quantile(n_plays) * sqrt(greatest(0, sum(n * total ** 2) / n_plays - gap ** 2) / n_plays)
        as sandwich_margin,
    list(1) as sizes,
    list(total order by total, n) as totals,
    list(n order by total, n) as copies
from distinct_values
group by group_key
order by group_key;

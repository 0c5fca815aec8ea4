-- Question: what does the bootstrap resample? `selection` has the columns group_key, cluster,
--           person, p_loss and is_loss. Clusters with equal sums are listed once, with a count.
with per_cluster as (
    select
        group_key, cluster, count(*) as size, sum(p_loss) as risk, sum(is_loss::integer) as losses
    from selection
    group by all
),

totals as (
    select
        group_key,
        sum(size)::bigint as n_plays,
        sum(risk) / sum(size) as mean_p,
        sum(losses) / sum(size) as loss_rate,
        sum(risk - losses) / sum(size) as gap,
        count(cluster) as n_clusters,
        count(cluster) < count(*) as has_unknown,
        t_quantile(count(*)) * clustered_se(risk - losses, size) as sandwich_margin
    from per_cluster
    group by all
),

distinct_sums as (
    -- Rounding makes the sums independent of the order in which threads add them.
    select group_key, size, round(risk - losses, 9) as total, count(*) as n
    from per_cluster
    group by all
),

listed as (
    select
        group_key,
        list(size order by size, total) as sizes,
        list(total order by size, total) as totals,
        list(n order by size, total) as copies
    from distinct_sums
    group by all
)

select * from totals inner join listed using (group_key) order by group_key;

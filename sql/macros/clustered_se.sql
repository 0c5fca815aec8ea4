-- Question: what is the sandwich standard error of sum(total) / sum(size)? An aggregate over
--           one row per cluster.
-- version: 1
create macro clustered_se(total, size) as
case when count(*) >= fewest_clusters() then sqrt(
            greatest(
                0,
                sum(total * total)
                - 2 * sum(total) / sum(size) * sum(total * size)
                + (sum(total) / sum(size)) ** 2 * sum(size * size)
            ) * count(*) / (count(*) - 1)
        ) / sum(size)
end;

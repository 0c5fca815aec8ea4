-- Question: where does the interval of a rate end, below (side -1) or above (side 1)?
-- Caveat:   Wilson's interval at the sample size that the clustered error implies, so that it
--           stays within 0..1 and a rate of 0 is not taken as certain.
-- version: 1
create macro wilson_bound(rate, se, n, n_clusters, side) as
list_transform(
    [t_quantile(n_clusters) ** 2 * greatest(1 / n, se ** 2 / nullif(rate * (1 - rate), 0))],
    lambda k: case when se is not null then
            round((rate + k / 2 + side * sqrt(k * rate * (1 - rate) + k * k / 4)) / (1 + k), 12)
    end
)[1];

-- Question: how many standard errors wide is half a 95% interval from n_clusters units?
-- Caveat:   a series for Student's t, right to three decimals from 10 units on.
-- version: 1
create macro t_quantile(n_clusters) as
1.959964 + 2.372271 / (n_clusters - 1) + 2.822499 / (n_clusters - 1) ** 2
+ 2.555850 / (n_clusters - 1) ** 3;

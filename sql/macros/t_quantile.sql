-- Question: how many standard errors wide is half a 95% interval from n_clusters units?
-- Caveat:   a polynomial for Student's t, right to five digits from one degree of freedom on.
-- version: 2
create macro t_quantile(n_clusters) as
list_transform([1 / (n_clusters - 1)], lambda x: 1.959964 * exp(
    1.21037 * x + 0.707396 * x ** 2 + 0.153956 * x ** 3 - 0.241164 * x ** 4
    - 0.055671 * x ** 5 + 0.141138 * x ** 6 - 0.046865 * x ** 7
))[1];

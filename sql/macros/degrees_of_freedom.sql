-- Question: how many degrees of freedom do units with these shares of two sides give? An aggregate
--           over one row per unit. For one side it is the effective number of units less one. For
--           two it runs from Welch's, where no unit is on both, to that of a paired test.
-- version: 1
create macro degrees_of_freedom(a, b) as
list_transform(
    [{
        'a': sum(a * a) / sum(a) ** 2,
        'b': coalesce(sum(b * b) / nullif(sum(b), 0) ** 2, 0),
        'both': coalesce(sum(a * b) / nullif(sum(a) * sum(b), 0), 0)
    }],
    lambda s: greatest(1, (s.a + s.b) ** 2 / nullif(
        s.a ** 3 / (1 - s.a) + s.b ** 3 / (1 - s.b)
        + 2 * s.both * s.a * s.b / sqrt(greatest(1e-12, (1 - s.a) * (1 - s.b))), 0
    ))
)[1];

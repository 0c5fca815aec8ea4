-- Question: as ratio_by, where the numerator counts events among the denominator's trials.
-- Grain:    one row per combination of the columns that dims names.
-- version: 2
create macro rate_by(tbl, dims) as table
    select
        * replace (
            wilson_bound(estimate, se, weight, freedom + 1, -1) as ci_low,
            wilson_bound(estimate, se, weight, freedom + 1, 1) as ci_high
        )
    from ratio_by(tbl, dims);

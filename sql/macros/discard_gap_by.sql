-- Question: how much less often are each group's discards critical than the hints alone predict?
-- Grain:    one row per combination of the columns that dims names.
-- version: 1
create macro discard_gap_by(dims) as table
    select
        columns(dims),
        n_plays as n_discards, mean_p, loss_rate as critical_rate, gap, ci_low, ci_high
    from gap_by('discard_risks', dims);

-- Question: how much less often are each group's discards critical than the hints alone predict?
-- Grain:    one row per combination of the columns that dims names.
-- version: 3
create macro discard_gap_by(dims) as table
    select
        * exclude (n_games, gap_se, ceiling_share, n_clusters) rename (
            n_plays as n_discards, loss_rate as critical_rate
        )
    from gap_by('discard_risks', dims);

-- Question: how well does `risk` rank failures above successes? The table has the columns curve,
--           risk, n_plays and n_losses. The areas of a curve add up to its AUC.
-- Grain:    one row per (curve, distinct risk).
-- version: 1
create macro roc_points(tbl) as table
    with per_risk as (
        select curve, risk, sum(n_losses) as losses, sum(n_plays - n_losses) as successes
        from query_table(tbl)
        group by all
    ),

    steps as (
        select
            curve,
            risk,
            losses / nullif(sum(losses) over (partition by curve), 0) as rise,
            successes / nullif(sum(successes) over (partition by curve), 0) as run
        from per_risk
    )

    select
        curve,
        risk,
        sum(run) over riskiest_first as false_positive_rate,
        sum(rise) over riskiest_first as true_positive_rate,
        run * (sum(rise) over riskiest_first - rise / 2) as area
    from steps
    window riskiest_first as (partition by curve order by risk desc);

-- Question: what share of its ceiling, the mean posterior, does each group's gap reach?
-- Grain:    one row per combination of the columns that dims names.
-- version: 1
create macro ceiling_by(tbl, dims) as table
    with risks as (
        select *, p_loss - is_loss::integer as numerator, p_loss as denominator
        from query_table(tbl)
    )

    select
        columns(dims),
        n as n_plays,
        weight / n as mean_p,
        estimate as ceiling_share,
        ci_low,
        case when ci_high > 1 then 1 else ci_high end as ci_high
    from ratio_by('risks', dims)
    order by all;

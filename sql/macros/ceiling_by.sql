-- Question: what share of its ceiling, the mean posterior, does each group's gap reach?
-- Grain:    one row per combination of the columns that dims names, which may be none.
-- version: 2
create macro ceiling_by(tbl, dims) as table
    select * exclude (cgap_whole)
    from (
        select
            unnest(group_key),
            n as n_plays,
            weight / n as mean_p,
            estimate as ceiling_share,
            ci_low,
            case when ci_high > 1 then 1 else ci_high end as ci_high,
            unit
        from ratio_of(tbl, dims, gap_of(p_loss, is_loss), p_loss)
    )
    order by all;

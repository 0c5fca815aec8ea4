-- Question: in each group of a table of seats in standard games, what are their gap and loss
--           rate, and their teams' scores under both rules?
-- Grain:    one row per measure and combination of the columns that dims names.
-- version: 3
create macro outcomes_by(tbl, dims) as table
    with chosen_plays as (
        select * from counted_plays semi join query_table(tbl) using (game_id, seat)
    ),

    parts as (
        select *, 'gap' as measure, gap_of(p_loss, is_loss) as numerator, 1 as denominator
        from chosen_plays
        union all by name
        select *, 'loss_rate' as measure, is_loss::double as numerator, 1 as denominator
        from chosen_plays
        union all by name
        select *, 1 as denominator
        from (
            select distinct columns(list_append(dims, 'game_id')) from query_table(tbl)
        )
        inner join (select game_id, score, score_lenient from games where is_completed)
            using (game_id)
        unpivot (numerator for measure in (score, score_lenient))
    )

    select
        * exclude (lowest, highest) replace (
            clipped(ci_low, lowest, highest) as ci_low, clipped(ci_high, lowest, highest) as ci_high
        )
    from (
        select
            *,
            if(measure = 'gap', -1, 0) as lowest,
            if(starts_with(measure, 'score'), 25, 1) as highest
        from ratio_by('parts', list_append(dims, 'measure'))
    );

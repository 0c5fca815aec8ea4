-- Question: in each group of a table of seats, what are their gap and loss rate, and their teams'
--           scores under both rules?
-- Grain:    one row per measure and combination of the columns that dims names.
-- version: 2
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

    select * from ratio_by('parts', list_append(dims, 'measure'));

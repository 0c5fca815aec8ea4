-- Question: how much of each group's gap do the plays of each cue carry? The shares add up to it.
-- Grain:    one row per cue and combination of the columns that dims names.
-- version: 2
create macro cue_shares_by(tbl, dims) as table
    with per_game as (
        select
            columns(list_append(dims, 'game_id')),
            count(*) as denominator,
            sum(gap_of(p_loss, is_loss)) filter (cue = 'known_safe') as known_safe,
            sum(gap_of(p_loss, is_loss)) filter (cue = 'focus') as focus,
            sum(gap_of(p_loss, is_loss)) filter (cue = 'just_touched') as just_touched,
            sum(gap_of(p_loss, is_loss)) filter (cue = 'touched_earlier') as touched_earlier,
            sum(gap_of(p_loss, is_loss)) filter (cue = 'newest_untouched') as newest_untouched,
            sum(gap_of(p_loss, is_loss)) filter (cue = 'other_untouched') as other_untouched
        from query_table(tbl)
        where cue is not null
        group by all
    ),

    -- A game without a cue still counts towards that cue's denominator.
    per_cue as (
        select * replace (coalesce(numerator, 0) as numerator)
        from per_game
        unpivot include nulls (numerator for cue in (
            known_safe, focus, just_touched, touched_earlier, newest_untouched, other_untouched
        ))
    )

    select
        columns(list_append(dims, 'cue')),
        weight::bigint as n_all_plays, estimate as gap_share, ci_low, ci_high, unit
    from ratio_by('per_cue', list_append(dims, 'cue'));

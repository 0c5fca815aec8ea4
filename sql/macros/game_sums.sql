-- Question: what are each game's sums in each group, and who played it on which deck? The
--           arguments are those of ratio_of.
-- Grain:    one row per (group_key, side, game_id, cluster_id).
-- version: 1
create macro game_sums(tbl, dims, top, bottom, beside, cluster, sign) as table
    -- Each column that is grouped by costs time on every row, so cluster and side share one.
    with cgap_rows as (
        select
            *,
            game_id as cgap_game,
            sign * if(cluster is null, 1, (hash(cluster) >> 2)::bigint + 2) as cgap_part,
            (top)::double as cgap_top,
            (bottom)::double as cgap_bottom,
            (beside)::double as cgap_beside
        from query_table(tbl)
    ),

    cgap_sums as (
        select
            columns(list_concat(dims, ['cgap_game', 'cgap_part'])),
            count(*) as cgap_n,
            sum(cgap_top) as cgap_total,
            sum(cgap_bottom) as cgap_size,
            sum(cgap_beside) as cgap_beside_total
        from cgap_rows
        where cgap_top is not null
        group by all
    ),

    cgap_keyed as (
        select
            struct_pack(*columns(list_append(dims, 'cgap_whole'))) as group_key,
            if(cgap_part > 0, 1, -1) as side,
            cgap_game as game_id,
            nullif(abs(cgap_part), 1)::ubigint as cluster_id,
            cgap_n as n, cgap_total as total, cgap_size as size, cgap_beside_total as beside_total
        from (select *, true as cgap_whole from cgap_sums)
    )

    -- Rows that are not of the store's games have only their game_id to tell them apart.
    select
        cgap_keyed.*,
        games.team_id::ubigint as team_id,
        coalesce(games.deck_id::ubigint, hash(cgap_keyed.game_id)) as deck_id
    from cgap_keyed
    left join games on try_cast(cgap_keyed.game_id as bigint) = games.game_id;

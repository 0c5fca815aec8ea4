-- Question: what are each game's sums in each group, and who played it on which deck? The
--           arguments are those of ratio_of.
-- Grain:    one row per (group_key, side, game_id, cluster_id).
-- version: 1
create macro game_sums(tbl, dims, top, bottom, beside, cluster, sign) as table
    with cgap_rows as (
        select
            *,
            true as cgap_whole,
            game_id as cgap_game,
            cluster as cgap_cluster,
            sign as cgap_side,
            { 'total': (top)::double, 'size': (bottom)::double, 'beside': (beside)::double } as cgap
        from query_table(tbl)
    ),

    cgap_sums as (
        select
            columns(list_concat(dims, ['cgap_whole', 'cgap_game', 'cgap_cluster', 'cgap_side'])),
            count(*) as cgap_n,
            sum(cgap.total) as cgap_total,
            sum(cgap.size) as cgap_size,
            sum(cgap.beside) as cgap_beside
        from cgap_rows
        where cgap.total is not null
        group by all
    ),

    cgap_keyed as (
        select
            struct_pack(*columns(list_append(dims, 'cgap_whole'))) as group_key,
            cgap_side as side,
            cgap_game as game_id,
            if(cgap_cluster is null, null, hash(cgap_cluster)) as cluster_id,
            cgap_n as n, cgap_total as total, cgap_size as size, cgap_beside as beside_total
        from cgap_sums
    )

    -- Rows that are not of the store's games have only their game_id to tell them apart.
    select
        cgap_keyed.*,
        games.team_id::ubigint as team_id,
        coalesce(games.deck_id::ubigint, hash(cgap_keyed.game_id)) as deck_id
    from cgap_keyed
    left join games on try_cast(cgap_keyed.game_id as bigint) = games.game_id;

-- Question: what do the rows of game_sums add up to, and what is independent among them? The
--           first of these that varies: a given cluster, the team of people, the deck, the game.
-- Grain:    one row per (group_key, side).
-- version: 1
create macro side_totals(sums) as table
    select
        group_key,
        side,
        dense_rank() over (order by group_key) as group_number,
        sum(n)::bigint as n,
        count(*) filter (cluster_id is null)
        + count(distinct game_id) filter (cluster_id is not null) as n_games,
        sum(size) as weight,
        sum(total) / nullif(sum(size), 0) as ratio,
        sum(beside_total) / nullif(sum(size), 0) as beside_ratio,
        case
            when min(cluster_id) < max(cluster_id) then 'clusters'
            when min(team_id) < max(team_id) then 'teams'
            when min(deck_id) < max(deck_id) then 'decks'
            else 'games'
        end as basis
    from query_table(sums)
    group by group_key, side;

-- Question: to which independent unit does each row of game_sums belong, what share of its side
--           is it (its leverage), and what is its influence on the estimate? `totals` is from
--           side_totals.
-- Grain:    that of game_sums.
-- version: 1
create macro in_units(sums, totals) as table
    select
        group_number, side, basis, total, size, deck_id,
        case basis
            when 'clusters' then cluster_id
            when 'teams' then coalesce(team_id, hash(game_id))
            when 'decks' then deck_id
            else hash(game_id)
        end as unit_id,
        size / weight as share,
        side * (total - size * ratio) / weight as influence
    from query_table(sums)
    inner join query_table(totals) using (group_key, side)
    where size > 0;

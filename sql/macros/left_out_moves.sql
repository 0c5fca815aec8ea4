-- Question: which of a table's moves do the analyses leave out, and why?
-- Grain:    one row per move, and one for each seat that is left out and has none.
-- version: 2
create macro left_out_moves(tbl) as table
    select *
    from left_out_seats
    left join (
        select
            columns(lambda name: not list_contains(
                within_dataset(['actor', 'partner', 'player']), name
            ))
        from query_table(tbl)
    ) using (game_id, seat);

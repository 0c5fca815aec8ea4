-- Question: what is a table with its decks in place of its games? Pass it to a macro such as
--           gap_by, and decks are the independent units even where people played.
-- Grain:    that of the table.
-- version: 1
create macro by_deck(tbl) as table
    select listed.* replace (coalesce(games.deck_id, listed.game_id) as game_id)
    from query_table(tbl) as listed
    inner join games on listed.game_id = games.game_id;

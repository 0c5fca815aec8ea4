-- Question: how can decks be the independent units, even where people played? This is the table
--           with each game_id replaced by its deck's id. Pass it to a macro such as gap_by.
-- Grain:    that of the table.
-- version: 1
create macro by_deck(tbl) as table
    select listed.* replace (coalesce(games.deck_id, listed.game_id) as game_id)
    from query_table(tbl) as listed
    inner join games on listed.game_id = games.game_id;

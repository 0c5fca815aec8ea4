-- Holds: the result of the view bot_screen, kept so that each query need not repeat it.
-- Grain: one row per (game_id, seat).
-- Rows:  computed
-- Sources: bot_screen
create table screened_seats (
    dataset varchar,
    game_id bigint,
    seat integer,
    step varchar
);

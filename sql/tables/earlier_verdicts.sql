-- Holds: in a replication package, the seats that the bot screen removed while it knew their names.
-- Grain: one row per (game_id, seat).
-- Rows:  stored
create table earlier_verdicts (
    dataset varchar,
    game_id bigint,
    seat integer,
    step varchar
);

-- Holds: when each fetched hanab.live account finished each of its games, for the bot screen.
-- Grain: one row per (dataset, player, source_id).
-- Rows:  stored
create table histories (
    dataset varchar,
    player varchar,
    source_id varchar,
    finished_at timestamp
);

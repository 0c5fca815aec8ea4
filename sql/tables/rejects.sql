-- Holds: what was not loaded, and why. Reading a file again replaces its rows.
-- Grain: one row per game or file.
-- Rows:  stored
create table rejects (
    dataset varchar,
    file varchar,
    source_id varchar,
    turn integer,
    reason varchar
);

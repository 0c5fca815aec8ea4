-- Holds: the files of the lake that this catalog was derived from.
-- Grain: one row per file.
create table shards (
    kind varchar,
    name varchar,
    file varchar,
    sha256 varchar
);

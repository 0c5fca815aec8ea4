-- Holds: what tells cgap whether this database is up to date.
-- Grain: one row.
create table store_state (
    code_digest varchar,
    manifest_digest varchar
);

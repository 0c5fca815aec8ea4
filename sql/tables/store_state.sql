-- Holds: digests of the code and the manifest that this catalog was made from.
-- Grain: one row.
create table store_state (
    code_digest varchar,
    manifest_digest varchar
);

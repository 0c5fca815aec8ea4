-- Holds: the Parquet files behind the tables, for other engines to read.
-- Grain: one row per file, in the order of the rows.
create table derived_files (
    table_name varchar,
    dataset varchar,
    file varchar
);

-- Holds: the version of each view and macro. Cite it beside a number.
-- Grain: one row per name.
create table view_versions (
    name varchar,
    version integer,
    checksum varchar
);

-- Question: what is in the catalog, and did cgap make it? The variable `names` lists cgap's own.
--           A table or view of cgap's has a comment, which a user's of the same name lacks.
with objects as (
    select 'table' as kind, database_name, schema_name, table_name as name, comment
    from duckdb_tables()
    union all
    select 'view' as kind, database_name, schema_name, view_name as name, comment
    from duckdb_views()
    where not internal
    union all
    select distinct
        if(function_type = 'macro', 'macro', 'macro table') as kind,
        database_name, schema_name, function_name as name, '' as comment
    from duckdb_functions()
    where not internal
    union all
    select 'sequence' as kind, database_name, schema_name, sequence_name as name, null as comment
    from duckdb_sequences()
    union all
    select 'type' as kind, database_name, schema_name, type_name as name, null as comment
    from duckdb_types()
    where not internal
)

select
    kind, schema_name, name,
    (
        schema_name = 'main' and comment is not null
        and (name in getvariable('names') or name in (select name from view_versions))
    )
    or (
        (schema_name = 'added' or (schema_name = 'main' and kind = 'view'))
        and name in (select name from shards where kind = 'added')
    ) as is_ours
from objects
where database_name = 'cgap';

-- Question: which tables has the attached database $1, with which columns and foreign keys?
with tables as (
    select schema_name, table_name, list(column_name order by column_index) as columns
    from duckdb_columns()
    semi join duckdb_tables() using (database_name, schema_name, table_name)
    where database_name = $1
    group by all
),

keys as (
    select
        child.schema_name,
        child.table_name,
        list({
            'parent': tables.table_name,
            'columns': child.constraint_column_names,
            'parent_columns': child.referenced_column_names
        }) as foreign_keys
    from duckdb_constraints() as child
    inner join tables
        on child.schema_name = tables.schema_name
            and lower(child.referenced_table) = lower(tables.table_name)
    where child.database_name = $1 and child.constraint_type = 'FOREIGN KEY'
    group by all
)

select tables.*, coalesce(keys.foreign_keys, []) as foreign_keys
from tables
left join keys using (schema_name, table_name);

-- Question: what are the columns of the table or view named $1?
select column_name as name, data_type as type, comment as meaning
from duckdb_columns()
where table_name = $1 and schema_name = 'main' and database_name = current_database()
order by column_index;

-- Question: what stands for each source id that is a number, and keeps its place in their order?
--           Fifteen digits keep it apart from the ids that games among agents keep.
select
    source_id,
    (100000000000000 + row_number() over (order by source_id::bigint, source_id))::varchar as place
from (select distinct source_id from games where try_cast(source_id as bigint) is not null);

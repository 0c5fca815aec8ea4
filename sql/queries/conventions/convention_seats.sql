-- Question: which actors sat in the game $1? Bit s of `seats` is set for seat s.
select columns(within_dataset(['actor'])), sum(1 << seat)::bigint as seats
from seats
where game_id = $1
group by all
order by all;

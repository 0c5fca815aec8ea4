-- Question: which rows can be chosen for the gap?
select * from counted_plays
union all by name
select *, hint_count_of(n_hints) as hint_count from left_out_moves('plays');

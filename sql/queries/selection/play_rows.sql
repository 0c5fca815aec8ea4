-- Question: which plays can a measure choose from? Those that do not count have `left_out_as`.
select * from counted_plays
union all by name
select *, hint_count_of(n_hints) as hint_count from left_out_moves('plays');

-- Question: which discards can a measure choose from? Those that do not count have `left_out_as`.
select * from counted_discards
union all by name
select * from left_out_moves('discards');

-- Question: which hints can a measure choose from? Those that do not count have `left_out_as`.
select * from counted_hints
union all by name
select * from left_out_moves('hints');

-- Question: which rows can be chosen for the discard gap?
select * from discard_risks
union all by name
select *, p_critical as p_loss, is_critical as is_loss from left_out_moves('discards');

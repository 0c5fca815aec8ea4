-- Question: which rows can be chosen for the hint signal?
select * from hint_risks
union all by name
select *, p_focus_unplayable as p_loss, is_focus_unplayable as is_loss from left_out_moves('hints');

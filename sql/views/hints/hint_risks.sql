-- Question: what are the hint signal's rows, under the column names that gap_by reads?
-- Grain:    one row per counted hint that touches a card.
-- version: 2
create view hint_risks as
select *, p_focus_unplayable as p_loss, is_focus_unplayable as is_loss
from counted_hints
where focus_slot is not null;

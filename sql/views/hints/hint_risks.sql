-- Question: what would the hint signal's rows be if they were plays? Pass this to gap_by.
-- Grain:    one row per counted hint that touches a card.
-- version: 1
create view hint_risks as
select *, p_focus_unplayable as p_loss, is_focus_unplayable as is_loss
from counted_hints
where focus_slot is not null;

-- Question: what would the discard gap's rows be if they were plays? Pass this to gap_by.
-- Grain:    one row per counted discard.
-- version: 1
create view discard_risks as
select *, p_critical as p_loss, is_critical as is_loss from counted_discards;

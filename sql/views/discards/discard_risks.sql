-- Question: what are the discard gap's rows, under the column names that gap_by reads?
-- Grain:    one row per counted discard.
-- version: 2
create view discard_risks as
select *, p_critical as p_loss, is_critical as is_loss from counted_discards;

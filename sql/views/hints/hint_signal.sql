-- Question: how much more often is the focus of a sender's hints playable than their content says?
-- Grain:    one row per (GRAIN, actor).
-- Caveat:   exploratory; not in the paper.
-- version: 3
create view hint_signal as
select
    columns(within_dataset(['actor'])),
    n_plays as n_hints, mean_p, loss_rate as unplayable_rate, gap as signal, ci_low, ci_high, unit
from gap_by('hint_risks', within_dataset(['actor']));

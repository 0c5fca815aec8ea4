-- Question: what do each sender's hints offer beyond their content, and what gap do its partners
--           reach?
-- Grain:    one row per (dataset, n_players, variant, setting, actor).
-- Caveat:   exploratory. The signal is per hint and the gap per play, so they need not be equal.
-- version: 1
create view signal_and_uptake as
with uptake as (
    select * rename (partner as actor) from gap_by('counted_plays', within_dataset(['partner']))
)

select
    dataset, n_players, variant, setting, hint_signal.actor_kind, actor,
    hint_signal.n_hints,
    hint_signal.signal,
    hint_signal.ci_low as signal_ci_low,
    hint_signal.ci_high as signal_ci_high,
    uptake.n_plays, uptake.gap as partners_gap, uptake.ci_low, uptake.ci_high
from hint_signal
inner join uptake using (dataset, n_players, variant, setting, actor)
order by all;

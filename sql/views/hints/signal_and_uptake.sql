-- Question: what do each sender's hints offer beyond their content, and what gap do its partners
--           reach?
-- Grain:    one row per (GRAIN, actor, partner_kind).
-- Caveat:   exploratory. The signal is per hint and the gap per play, so they need not be equal.
-- version: 2
create view signal_and_uptake as
with signals as (
    select
        columns(within_dataset(['actor'])),
        n_hints, signal, ci_low as signal_ci_low, ci_high as signal_ci_high
    from hint_signal
),

uptake as (
    select
        columns(within_dataset(['actor', 'partner_kind'])),
        weight::bigint as n_plays, estimate as partners_gap, ci_low, ci_high, unit
    from ratio_by('partners_plays', within_dataset(['actor', 'partner_kind']))
)

select * from signals natural join uptake order by all;

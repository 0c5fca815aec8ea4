-- Question: what do each actor's hints and discards show beyond the literal hints?
-- Grain:    one row per (GRAIN, actor).
-- version: 2
create view actor_signals as
select *
from (
    select
        columns(within_dataset(['actor'])),
        n_hints, signal, ci_low as signal_ci_low, ci_high as signal_ci_high
    from hint_signal
)
natural full join (select * exclude (mean_p, critical_rate) from discard_gap_by_actor)
order by all;

-- Question: what do each sender's hints offer beyond their content, and what gap do its partners
--           reach?
-- Grain:    one row per (GRAIN, actor, partner_kind).
-- Caveat:   exploratory. The signal is per hint and the gap per play, so they need not be equal.
-- version: 3
create view signal_and_uptake as
with received as (
    select hint_risks.*, receivers.actor_kind as partner_kind
    from hint_risks
    -- The few hints that a seat gave itself count as given to the next one.
    inner join seats as receivers
        on
            hint_risks.game_id = receivers.game_id
            and receivers.seat
            = (receiver + (receiver = hint_risks.seat)::integer) % hint_risks.n_players
),

signals as (
    select
        columns(within_dataset(['actor', 'partner_kind'])),
        n_plays as n_hints, gap as signal, ci_low as signal_ci_low, ci_high as signal_ci_high
    from gap_by('received', within_dataset(['actor', 'partner_kind']))
),

uptake as (
    select
        columns(within_dataset(['actor', 'partner_kind'])),
        weight::bigint as n_plays, estimate as partners_gap, ci_low, ci_high, unit
    from ratio_by('partners_plays', within_dataset(['actor', 'partner_kind']))
)

select * from signals natural join uptake order by all;

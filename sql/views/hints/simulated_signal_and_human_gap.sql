-- Question: does an agent's hint signal among agents predict the gap that humans reach with it?
-- Grain:    one row per agent and pair of an AI-AI and a human-AI dataset that it played in.
-- Caveat:   exploratory. A few agents can fall in order by chance.
-- version: 3
create view simulated_signal_and_human_gap as
with among_agents as (
    select
        dataset as simulated_dataset, n_players, variant, hand_size, actor,
        n_hints, signal, ci_low as signal_ci_low, ci_high as signal_ci_high
    from hint_signal
    where setting = 'ai-ai'
),

agents_with_humans as (
    select * from partners_plays where actor_kind = 'agent' and partner_kind = 'human'
),

with_humans as (
    select
        columns(within_dataset(['actor'])),
        weight::bigint as n_plays, estimate as partners_gap, ci_low, ci_high, unit
    from ratio_by('agents_with_humans', within_dataset(['actor']))
)

select * from with_humans natural join among_agents order by all;

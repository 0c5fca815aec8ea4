-- Question: does an agent's hint signal among agents foretell the gap that humans reach with it?
-- Grain:    one row per agent and pair of an AI-AI and a human-AI dataset that it played in.
-- Caveat:   exploratory. A few agents can fall in order by chance.
-- version: 1
create view simulated_signal_and_human_gap as
select
    with_humans.dataset,
    among_agents.dataset as simulated_dataset,
    n_players, variant, with_humans.setting, among_agents.actor,
    among_agents.n_hints,
    among_agents.signal,
    among_agents.ci_low as signal_ci_low,
    among_agents.ci_high as signal_ci_high,
    with_humans.n_plays, with_humans.gap as partners_gap, with_humans.ci_low, with_humans.ci_high
from hint_signal as among_agents
inner join gap_by_partner as with_humans using (n_players, variant)
where
    among_agents.setting = 'ai-ai'
    and with_humans.actor_kind = 'human'
    and with_humans.partner = among_agents.actor
order by all;

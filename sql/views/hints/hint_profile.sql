-- Question: do agents whose hints point at playable cards lose their partners fewer lives?
--           (Appendix U)
-- Grain:    one row per (dataset, n_players, variant, setting, actor) that is an agent.
-- Caveat:   the interval is that of the Partner Loss; hint_quality has the others.
-- version: 1
create view hint_profile as
with qualities as (
    select
        dataset, n_players, variant, setting, actor,
        any_value(n) filter (measure = 'disambiguation') as n_hints,
        any_value(estimate) filter (measure = 'playability') as playability,
        any_value(estimate) filter (measure = 'disambiguation') as disambiguation
    from hint_quality
    where actor_kind = 'agent'
    group by all
),

partner_losses as (
    select * from actor_loss where measure = 'Partner Loss'
)

select qualities.*, partner_losses.loss_rate as partner_loss, ci_low, ci_high
from qualities
left join partner_losses using (dataset, n_players, variant, setting, actor)
order by all;

-- Question: do agents whose hints point at playable cards lose their partners fewer lives?
--           (Appendix U)
-- Grain:    one row per (GRAIN, actor) that is an agent.
-- Caveat:   the interval is that of the Partner Loss; hint_quality has the others.
-- version: 3
create view hint_profile as
with qualities as (
    select
        columns(within_dataset(['actor'])),
        any_value(n) filter (measure = 'disambiguation') as n_hints,
        any_value(estimate) filter (measure = 'playability') as playability,
        any_value(estimate) filter (measure = 'disambiguation') as disambiguation
    from hint_quality
    where actor_kind = 'agent'
    group by all
),

partner_losses as (
    select * exclude (measure, n_plays) rename (loss_rate as partner_loss)
    from actor_loss
    where measure = 'Partner Loss'
)

select * from qualities natural left join partner_losses order by all;

-- Question: does an agent's Partner Loss among agents predict that with humans? (Figure 4)
-- Grain:    one row per agent that met humans, and per dataset in which it or its namesake played.
-- Caveat:   the paper pairs two of Eger's agents with rule agents that only share their names.
-- version: 3
create view partner_loss_across_settings as
with partner_losses as materialized (
    select * from actor_loss where measure = 'Partner Loss' and actor_kind = 'agent'
),

namesakes (actor, namesake) as (
    values ('eger-outer', 'outer'), ('eger-intentional', 'internal')
),

counterparts as (
    select distinct actor as agent, actor, 'same algorithm' as pairing
    from partner_losses
    where setting = 'human-ai'
    union all
    select distinct actor as agent, namesake as actor, 'same name only' as pairing
    from partner_losses
    inner join namesakes using (actor)
    where setting = 'human-ai'
)

select agent, pairing, partner_losses.* exclude (measure)
from counterparts
inner join partner_losses using (actor)
order by all;

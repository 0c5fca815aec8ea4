-- Question: what kind of play loses lives? (Table A11)
-- Grain:    one row per (GRAIN, subject, category).
-- Caveat:   a loss on the last life is desperate, whatever else fits.
-- version: 3
create view failure_categories as
with losses as (
    select
        columns(within_dataset(['game_id'])),
        subject_of(setting, actor_kind, actor, partner) as subject,
        case
            when lives = 1 then 'desperate'
            when n_hints = 0 and p_loss > 0.5 then 'blind'
            when n_hints = 0 then 'other'
            when p_loss > 0.5 then 'convention failure'
            when p_loss >= 0.1 then 'misread hint'
            when p_loss >= 0.01 then 'calculated risk'
            else 'other'
        end as found
    from counted_plays
    where is_loss
),

categorised as (
    select *, found = category as numerator, 1 as denominator
    from losses
    cross join unnest([
        'desperate', 'blind', 'convention failure', 'misread hint', 'calculated risk', 'other'
    ]) as categories (category)
)

select
    columns(within_dataset(['subject', 'category'])),
    round(estimate * n)::bigint as n_losses, n as n_all_losses, estimate as share,
    ci_low, ci_high, unit
from rate_by('categorised', within_dataset(['subject', 'category']))
order by all;

-- Question: how often do an actor's own plays fail (Player Loss), and how often do those of the
--           others at its table (Partner Loss)? (Equations 3 and 4)
-- Grain:    one row per (GRAIN, actor, measure).
-- Caveat:   self-play has no Partner Loss.
-- version: 3
create view actor_loss as
with losses as (
    select
        *,
        case when is_own then 'Player Loss' else 'Partner Loss' end as measure,
        n_losses as numerator,
        n_plays as denominator
    from plays_around_actor
)

select
    columns(within_dataset(['actor', 'measure'])),
    weight::bigint as n_plays, estimate as loss_rate, ci_low, ci_high, unit
from rate_by('losses', within_dataset(['actor', 'measure']))
order by all;

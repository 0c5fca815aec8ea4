-- Question: how often do an actor's own plays fail (Player Loss), and how often do those of the
--           others at its table (Partner Loss)? (Equations 3 and 4)
-- Grain:    one row per (dataset, n_players, variant, setting, actor, measure).
-- Caveat:   self-play has no Partner Loss.
-- version: 1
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
    dataset, n_players, variant, setting, actor_kind, actor, measure,
    weight::bigint as n_plays, estimate as loss_rate, ci_low, ci_high
from rate_by('losses', within_dataset(['actor_kind', 'actor', 'measure']))
order by all;

-- Question: does a person's gap fall in the five turns after they lose a life? (Appendix R)
-- Grain:    one row per (dataset, n_players, variant, setting, partner, reading).
-- Caveat:   'paired' follows the paper's words: after minus before, for losses that have both.
--           'unpaired' gives its numbers: the mean of all afters minus the mean of all befores.
-- version: 1
create view cascade_after_loss as
with own_plays as (
    select * from counted_plays where actor_kind = 'human'
),

windows as (
    select
        loss.dataset, loss.n_players, loss.variant, loss.setting, loss.partner,
        loss.game_id, loss.turn,
        avg(near.p_loss - near.is_loss::integer) filter (near.turn < loss.turn) as gap_before,
        avg(near.p_loss - near.is_loss::integer) filter (near.turn > loss.turn) as gap_after
    from own_plays as loss
    inner join own_plays as near using (game_id, seat)
    where loss.is_loss and abs(near.turn - loss.turn) between 1 and 5
    group by all
),

changes as (
    select
        *,
        gap_after - gap_before as paired,
        -- Each loss's part in the difference of two means, so that games can be the clusters.
        avg(gap_after) over partner_losses - avg(gap_before) over partner_losses
        + count(*) over partner_losses * (
            coalesce(
                (gap_after - avg(gap_after) over partner_losses)
                / count(gap_after) over partner_losses, 0
            )
            - coalesce(
                (gap_before - avg(gap_before) over partner_losses)
                / count(gap_before) over partner_losses, 0
            )
        ) as unpaired
    from windows
    window partner_losses as (partition by dataset, n_players, variant, setting, partner)
),

readings as (
    select *, 1 as denominator from changes unpivot (numerator for reading in (paired, unpaired))
)

select
    dataset, n_players, variant, setting, partner, reading,
    n as n_losses, estimate as gap_change, ci_low, ci_high
from ratio_by('readings', within_dataset(['partner', 'reading']))
order by all;

-- Question: does a person's gap fall in the five turns after they lose a life? (Appendix R)
-- Grain:    one row per (GRAIN, partner, reading).
-- Caveat:   'paired' follows the paper's words: after minus before, for losses that have both.
--           'unpaired' gives its numbers: the mean of all afters minus the mean of all befores.
-- version: 3
create view cascade_after_loss as
with own_plays as (
    select columns(within_dataset(['partner', 'game_id', 'seat', 'turn', 'p_loss', 'is_loss']))
    from counted_plays
    where actor_kind = 'human'
),

windows as (
    select
        loss.* exclude (seat, p_loss, is_loss),
        avg(gap_of(near.p_loss, near.is_loss)) filter (near.turn < loss.turn) as gap_before,
        avg(gap_of(near.p_loss, near.is_loss)) filter (near.turn > loss.turn) as gap_after
    from own_plays as loss
    inner join own_plays as near using (game_id, seat)
    where loss.is_loss and abs(near.turn - loss.turn) between 1 and 5
    group by all
),

changes as (
    select
        *,
        gap_after - gap_before as paired,
        -- Each loss's part in the difference of two means, so that it has an interval too.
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
    window partner_losses as (partition by row(*columns(within_dataset(['partner']))))
),

readings as (
    select *, 1 as denominator from changes unpivot (numerator for reading in (paired, unpaired))
)

select
    columns(within_dataset(['partner', 'reading'])),
    n as n_losses, estimate as gap_change, ci_low, ci_high, unit
from ratio_by('readings', within_dataset(['partner', 'reading']))
order by all;

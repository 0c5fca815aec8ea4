-- Question: what does conditioning on the whole hand change? (Table A1, Appendix E)
-- Grain:    one row per (GRAIN).
-- Caveat:   the interval is that of the difference between the two gaps.
-- version: 3
create view posterior_comparison as
with differences as (
    select *, p_loss_per_card - p_loss as numerator, 1 as denominator from counted_plays
),

cells as (
    select
        columns(grain()), p_loss, p_loss_per_card,
        count(*) as n_plays,
        sum(is_loss::integer) as n_losses
    from counted_plays
    group by all
),

risks as (
    select
        struct_pack(*columns(within_dataset(['posterior']))) as curve,
        risk, n_plays, n_losses
    from cells
    unpivot (risk for posterior in (p_loss, p_loss_per_card))
),

areas as (
    select
        columns(grain()),
        sum(area) filter (posterior = 'p_loss') as auc,
        sum(area) filter (posterior = 'p_loss_per_card') as auc_per_card
    from (select unnest(curve), area from roc_points('risks'))
    group by all
),

scores as (
    select
        columns(grain()),
        sum(gap_of(n_plays * p_loss, n_losses)) / sum(n_plays) as gap,
        sum(gap_of(n_plays * p_loss_per_card, n_losses)) / sum(n_plays) as gap_per_card,
        sum(n_plays * (abs(p_loss - p_loss_per_card) > 1e-9)::integer) / sum(n_plays)
            as changed_share,
        sum(n_plays * p_loss ** 2 + n_losses * (1 - 2 * p_loss)) / sum(n_plays) as brier,
        sum(n_plays * p_loss_per_card ** 2 + n_losses * (1 - 2 * p_loss_per_card)) / sum(n_plays)
            as brier_per_card
    from cells
    group by all
)

select
    columns(grain()),
    n as n_plays, gap, gap_per_card, estimate as difference, ci_low, ci_high, unit,
    changed_share, brier, brier_per_card, auc, auc_per_card
from (select * from ratio_by('differences', grain()) natural join scores natural join areas)
order by all;

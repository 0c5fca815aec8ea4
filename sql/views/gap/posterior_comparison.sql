-- Question: what does conditioning on the whole hand change? (Table A1, Appendix E)
-- Grain:    one row per (dataset, n_players, variant, setting, actor_kind).
-- Caveat:   the interval is that of the difference between the two gaps.
-- version: 1
create view posterior_comparison as
with differences as (
    select *, p_loss_per_card - p_loss as numerator, 1 as denominator from counted_plays
),

cells as (
    select
        dataset, n_players, variant, setting, actor_kind, p_loss, p_loss_per_card,
        count(*) as n_plays,
        sum(is_loss::integer) as n_losses
    from counted_plays
    group by all
),

risks as (
    select
        {
            'dataset': dataset, 'n_players': n_players, 'variant': variant, 'setting': setting,
            'actor_kind': actor_kind, 'is_joint': posterior = 'p_loss'
        } as curve,
        risk, n_plays, n_losses
    from cells
    unpivot (risk for posterior in (p_loss, p_loss_per_card))
),

areas as (
    select
        curve.dataset, curve.n_players, curve.variant, curve.setting, curve.actor_kind,
        sum(area) filter (curve.is_joint) as auc,
        sum(area) filter (not curve.is_joint) as auc_per_card
    from roc_points('risks')
    group by all
),

scores as (
    select
        dataset, n_players, variant, setting, actor_kind,
        sum(n_plays * p_loss - n_losses) / sum(n_plays) as gap,
        sum(n_plays * p_loss_per_card - n_losses) / sum(n_plays) as gap_per_card,
        sum(n_plays * (abs(p_loss - p_loss_per_card) > 1e-9)::integer) / sum(n_plays)
            as changed_share,
        sum(n_plays * p_loss ** 2 + n_losses * (1 - 2 * p_loss)) / sum(n_plays) as brier,
        sum(n_plays * p_loss_per_card ** 2 + n_losses * (1 - 2 * p_loss_per_card)) / sum(n_plays)
            as brier_per_card
    from cells
    group by all
)

select
    dataset, n_players, variant, setting, actor_kind,
    n as n_plays, gap, gap_per_card, estimate as difference, ci_low, ci_high,
    changed_share, brier, brier_per_card, auc, auc_per_card
from ratio_by('differences', within_dataset(['actor_kind']))
inner join scores using (dataset, n_players, variant, setting, actor_kind)
inner join areas using (dataset, n_players, variant, setting, actor_kind)
order by all;

-- Question: what is the gap of an actor's partners in `cgap_held_out`, and what share of it goes
--           when `cgap_shifts` moves each play's log-odds? A gap that may be 0 has no share.
with shifts as (
    select game_id, turn, arg_max(shift, (is_to_holder, hint_turn)) as shift
    from cgap_shifts
    group by all
),

partners_plays as (
    select
        game_id,
        gap_of(p_loss, is_loss) as gap,
        p_loss - p_loss / (p_loss + (1 - p_loss) * exp(coalesce(shift, 0))) as fall_in_risk
    from counted_plays
    inner join cgap_held_out using (game_id)
    left join shifts using (game_id, turn)
    where dataset = $1 and seats & ~(1 << seat) != 0
),

parts as (
    select *, unnest(['whole', 'left over half']) as part from partners_plays
),

valued as (
    select *, if(part = 'whole', gap, gap / 2 - fall_in_risk) as amount from parts
),

means as (
    select group_key.part, estimate, beside_estimate, ci_low
    from ratio_of('valued', ['part'], amount, 1, beside := fall_in_risk)
)

select
    whole.estimate as partners_gap,
    if(whole.ci_low > 0, least(1, greatest(0, whole.beside_estimate / whole.estimate)), null)
        as gap_share,
    rest.ci_low > 0 as is_most_left
from means as whole, means as rest
where whole.part = 'whole' and rest.part = 'left over half';

-- Question: how does the actor $1 fare with each partner, and each partner with it?
with its_seats as materialized (
    select distinct seated.* exclude (seat), seated.seat, other.actor as partner
    from (select columns(within_dataset(['actor', 'game_id', 'seat'])) from counted_seats) as seated
    inner join seats as other on seated.game_id = other.game_id and seated.seat != other.seat
    where seated.actor = $1
),

scores as (
    select distinct its_seats.* exclude (seat), score as numerator, 1 as denominator
    from its_seats
    inner join games using (game_id)
),

its_plays as (
    select its_seats.*, risk - n_losses as numerator, n_plays as denominator
    from its_seats
    inner join seat_sums using (game_id, seat)
),

their_plays as (
    select * from partners_plays where actor = $1
),

scored as (
    select
        columns(within_dataset(['partner'])),
        n as n_games, estimate as mean_score, ci_low as score_ci_low, ci_high as score_ci_high, unit
    from ratio_by('scores', within_dataset(['partner']))
),

own as (
    select
        columns(within_dataset(['partner'])),
        weight::bigint as n_plays, estimate as gap, ci_low, ci_high
    from ratio_by('its_plays', within_dataset(['partner']))
),

theirs as (
    select
        columns(within_dataset(['partner'])),
        weight::bigint as n_partner_plays, estimate as partners_gap,
        ci_low as partners_ci_low, ci_high as partners_ci_high
    from ratio_by('their_plays', within_dataset(['partner']))
)

select * replace (coalesce(n_plays, 0) as n_plays, coalesce(n_partner_plays, 0) as n_partner_plays)
from scored
natural left join own
natural left join theirs
order by all;

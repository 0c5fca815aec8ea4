-- Question: what are each actor's score and gap with each kind of partner: itself, people, others?
-- Grain:    one row per (GRAIN, actor, company).
-- Caveat:   partners are seats of another actor, so self-play has no partners' gap.
-- version: 4
create view actor_by_company as
with own_games as materialized (
    select distinct
        columns(within_dataset(['actor', 'game_id'])),
        case
            when partner = actor then 'itself'
            when setting = 'human-ai' and actor_kind = 'agent' then 'people'
            else 'others'
        end as company
    from counted_seats
),

ratios as (
    select
        own_games.*,
        unnest(['score', 'strike-outs']) as measure,
        unnest([if_finished(end_reason, score), (end_reason = 'strikeout')::integer]) as numerator,
        if_finished(end_reason, 1) as denominator,
        if_finished(end_reason, score_lenient) as second_numerator
    from own_games
    inner join games using (game_id)
    union all
    select
        own_games.*,
        if(seat_sums.actor = own_games.actor, 'own', 'partners') as measure,
        gap_of(risk, n_losses) as numerator,
        n_plays as denominator,
        n_losses as second_numerator
    from own_games
    inner join seat_sums using (game_id)
    where
        company != 'people' or seat_sums.actor_kind = 'human' or seat_sums.actor = own_games.actor
)

select * exclude (n_partner_plays)
from actor_results_by('ratios', within_dataset(['actor', 'company']));

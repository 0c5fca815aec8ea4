-- Question: how does each actor fare with itself, with people and with others?
-- Grain:    one row per (GRAIN, actor, company).
-- Caveat:   partners are seats of another actor, so self-play has no partners' gap.
-- version: 2
create view actor_by_company as
with sittings as materialized (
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
        sittings.*,
        unnest(['score', 'strike-outs']) as measure,
        unnest([score, (end_reason = 'strikeout')::integer]) as top,
        1 as bottom,
        score_lenient as aside
    from sittings
    inner join games using (game_id)
    union all
    select
        sittings.*,
        if(seat_sums.actor = sittings.actor, 'own', 'partners') as measure,
        gap_of(risk, n_losses) as top,
        n_plays as bottom,
        n_losses as aside
    from sittings
    inner join seat_sums using (game_id)
    where company != 'people' or seat_sums.actor_kind = 'human' or seat_sums.actor = sittings.actor
)

select * exclude (n_partner_plays) from fortunes_by('ratios', within_dataset(['actor', 'company']));

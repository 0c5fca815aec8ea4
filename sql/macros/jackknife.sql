-- Question: how uncertain is each group's estimate? `units` is from in_units. This is the cluster
--           jackknife: the variance is the sum of the squared changes in the estimate as each unit
--           is left out, of both sides at once. Where teams share a person or a deck, the extra
--           variance from leaving that out counts too.
-- Grain:    one row per group_number.
-- version: 1
-- See CV3, here without its factor (G - 1) / G, in MacKinnon, Nielsen and Webb (2022), "Leverage,
-- influence, and the jackknife in clustered regression models", arXiv:2205.03288.
create macro jackknife(units) as table
    with per_side as not materialized (
        select
            group_number, unit_id, deck_id,
            basis = 'clusters' as is_given, basis = 'teams' as is_team, basis = 'decks' as is_deck,
            if(side > 0, share, 0) as share_a, if(side < 0, share, 0) as share_b,
            if(side > 0, influence, 0) as influence_a,
            if(side < 0, influence, 0) as influence_b
        from query_table(units)
    ),

    per_unit as materialized (
        select
            group_number, unit_id,
            bool_or(is_given) as is_given, bool_or(is_team) as is_team,
            bool_or(is_deck) and count(*) > 1 as is_shared_deck,
            sum(columns('^(share|influence)_'))
        from per_side
        group by all
    ),

    leave_one_out as (
        select
            group_number,
            sum(squared_deviation(influence_a, share_a, influence_b, share_b)) as variance,
            degrees_of_freedom(share_a, share_b) as freedom,
            least(nullif(countif(share_a > 0), 0), nullif(countif(share_b > 0), 0)) as fewest,
            count(*) as n_units,
            case
                when bool_or(is_given) then 'clusters'
                when bool_or(is_team) then 'teams'
                when bool_or(is_shared_deck) then 'decks'
                else 'games'
            end as basis
        from per_unit
        group by all
    ),

    team_members as (
        select distinct team_id::ubigint as unit_id, hash(alias) as factor_id
        from seats
        where team_id is not null and actor_kind != 'agent' and alias is not null
    ),

    -- A factor is a person or a deck, which several teams may share.
    shared_factors as (
        select
            group_number, true as is_person, factor_id, share_a, share_b, influence_a, influence_b
        from per_unit
        inner join team_members using (unit_id)
        where is_team
        union all
        select
            group_number, false as is_person, deck_id as factor_id,
            sum(share_a) as share_a, sum(share_b) as share_b,
            sum(influence_a) as influence_a, sum(influence_b) as influence_b
        from per_side
        where is_team
        group by group_number, deck_id, unit_id
    ),

    per_factor as (
        select
            group_number, is_person, factor_id, count(*) as n_teams,
            sum(squared_deviation(influence_a, share_a, influence_b, share_b)) as variance_within,
            sum(columns('^(share|influence)_'))
        from shared_factors
        group by all
    ),

    -- A person or a deck in every game of a side is part of the design, and is not left out.
    per_kind as (
        select
            group_number, is_person,
            count(*) as n_factors,
            max(n_teams) > 1 as is_shared,
            greatest(0, sum(
                squared_deviation(influence_a, share_a, influence_b, share_b) - variance_within
            )) as extra_variance,
            degrees_of_freedom(share_a, share_b) as extra_freedom
        from per_factor
        where greatest(share_a, share_b) < 1 - 1e-9
        group by all
    ),

    combined as (
        select
            group_number, basis, fewest, n_units,
            variance + coalesce(sum(extra_variance), 0) as total_variance,
            -- Satterthwaite's degrees of freedom for a sum of variances.
            variance ** 2 / freedom
            + coalesce(sum(extra_variance * (2 * variance + extra_variance) / extra_freedom), 0)
                as satterthwaite_denominator,
            if(
                total_variance > 0,
                greatest(1, total_variance ** 2 / satterthwaite_denominator),
                freedom
            ) as total_freedom,
            max(n_factors) filter (is_person) as n_people,
            bool_or(is_person and is_shared) or n_people <= n_units as is_by_people,
            bool_or(not is_person and is_shared) as is_by_decks
        from leave_one_out
        left join per_kind using (group_number)
        group by group_number, basis, fewest, n_units, variance, freedom
    )

    select
        group_number,
        case when fewest >= fewest_clusters() then sqrt(total_variance) end as se,
        total_freedom as freedom,
        case when is_by_people then 'people' when n_people = 2 * n_units then 'pairs' else basis end
        || if(is_by_decks, ' and decks', '') as unit,
        if(is_by_people, n_people, n_units) as n_clusters,
        fewest
    from combined;

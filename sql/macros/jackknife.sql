-- Question: how uncertain is each group's estimate? `units` is from in_units. The variance is the
--           sum of the squared moves of the estimate as each unit is left out, of both sides at
--           once. Where teams share a person or a deck, what leaving that out adds counts too.
-- Grain:    one row per group_number.
-- version: 1
create macro jackknife(units) as table
    with sided as not materialized (
        select
            group_number, unit_id, deck_id,
            basis = 'clusters' as is_given, basis = 'teams' as is_team, basis = 'decks' as is_deck,
            if(side > 0, share, 0) as share_a, if(side < 0, share, 0) as share_b,
            if(side > 0, pull, 0) as pull_a, if(side < 0, pull, 0) as pull_b
        from query_table(units)
    ),

    per_unit as materialized (
        select
            group_number, unit_id,
            bool_or(is_given) as is_given, bool_or(is_team) as is_team,
            bool_or(is_deck) and count(*) > 1 as is_shared_deck,
            sum(columns('^(share|pull)_'))
        from sided
        group by all
    ),

    left_out as (
        select
            group_number,
            sum(squared_move(pull_a, share_a, pull_b, share_b)) as variance,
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

    members as (
        select distinct team_id::ubigint as unit_id, hash(alias) as link_id
        from seats
        where team_id is not null and actor_kind != 'agent' and alias is not null
    ),

    links as (
        select group_number, true as is_person, link_id, share_a, share_b, pull_a, pull_b
        from per_unit
        inner join members using (unit_id)
        where is_team
        union all
        select
            group_number, false as is_person, deck_id as link_id,
            sum(share_a) as share_a, sum(share_b) as share_b,
            sum(pull_a) as pull_a, sum(pull_b) as pull_b
        from sided
        where is_team
        group by group_number, deck_id, unit_id
    ),

    per_link as (
        select
            group_number, is_person, link_id, count(*) as n_teams,
            sum(squared_move(pull_a, share_a, pull_b, share_b)) as one_by_one,
            sum(columns('^(share|pull)_'))
        from links
        group by all
    ),

    -- A person or a deck in every game of a side is a constant there, and no unit.
    per_kind as (
        select
            group_number, is_person,
            count(*) as n_links,
            max(n_teams) > 1 as is_shared,
            greatest(0, sum(squared_move(pull_a, share_a, pull_b, share_b) - one_by_one)) as added,
            degrees_of_freedom(share_a, share_b) as added_freedom
        from per_link
        where greatest(share_a, share_b) < 1 - 1e-9
        group by all
    ),

    combined as (
        select
            group_number, basis, fewest, n_units,
            variance + coalesce(sum(added), 0) as whole,
            -- Satterthwaite's rule.
            variance ** 2 / freedom
            + coalesce(sum(added * (2 * variance + added) / added_freedom), 0) as unsteadiness,
            if(whole > 0, greatest(1, whole ** 2 / unsteadiness), freedom) as whole_freedom,
            max(n_links) filter (is_person) as n_people,
            bool_or(is_person and is_shared) or n_people <= n_units as is_by_people,
            bool_or(not is_person and is_shared) as is_by_decks
        from left_out
        left join per_kind using (group_number)
        group by group_number, basis, fewest, n_units, variance, freedom
    )

    select
        group_number,
        case when fewest >= fewest_clusters() then sqrt(whole) end as se,
        whole_freedom as freedom,
        case when is_by_people then 'people' when n_people = 2 * n_units then 'pairs' else basis end
        || if(is_by_decks, ' and decks', '') as unit,
        if(is_by_people, n_people, n_units) as n_clusters,
        fewest
    from combined;

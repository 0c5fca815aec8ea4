-- Question: what became of the people of each group? `cgap_flow_seats` has their seats, each with
--           the first reason for which it does not count, and `cgap_listed` those who are in a
--           table. A person is out if none of their seats counts.
with per_person as (
    select
        player,
        any_value(labels) as labels,
        if(count(reason) = count(*), min(reason), null) as out_for,
        list(distinct reason) filter (reason is not null) as lost_for,
        bool_and(is_completed) filter (reason is null) as has_finished
    from cgap_flow_seats
    group by player
),

steps as (
    select labels, 'enrolled' as step, null::integer as reason from per_person
    union all
    select labels, unnest(['enrolled', 'absent']) as step, null as reason from cgap_listed
    union all
    select labels, if(out_for is null, 'analysed', 'out') as step, out_for as reason
    from per_person
    union all
    select labels, 'partly out' as step, unnest(lost_for) as reason
    from per_person
    where out_for is null
    union all
    select labels, 'finished' as step, null as reason from per_person where has_finished
)

select step, reason, labels, count(*) as n_people from steps group by all order by all;

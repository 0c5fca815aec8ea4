-- Question: what does `cgap power` resample? The games of each named team among the plays in
--           `cgap_planned`, which has each team's `cgap_arm`.
with per_game as (
    select
        struct_pack(*columns(grain())) as group_key, team_id, partner, game_id,
        cgap_arm as arm,
        is_completed,
        (select count(*) from seats where seats.game_id = chosen.game_id and actor_kind != 'agent')
            as n_people,
        count(*) as size,
        sum(gap_of(p_loss, is_loss)) as total
    from cgap_planned as chosen
    where left_out_as is null and actor_kind != 'agent' and team_id is not null
    group by all
)

select * from per_game
-- By their results, since a team's id differs from store to store and a seed's draws must not.
order by
    group_key, round(sum(total) over (partition by team_id), 9),
    sum(size) over (partition by team_id), team_id, partner, size, round(total, 9), n_people;

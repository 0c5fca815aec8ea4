-- Question: which seats in human games are probably a bot's, or sat with one? (Appendix A)
-- Grain:    one row per removed (game_id, seat), with the first step that removes it.
-- version: 2
create view bot_screen as
with people as (
    select dataset, game_id, seat, player, has_bot_tag
    from seats
    where is_screenable and actor_kind = 'human'
),

bot_games as (
    select distinct game_id
    from people
    where regexp_full_match(player, '(will-bot|jabot|clanker|rand-bot)\d+|inybot\d*|mac-bot.*', 'i')
),

accounts as (
    select
        people.dataset,
        people.player,
        bool_or(people.has_bot_tag) as has_bot_tag,
        count(bot_games.game_id) / count(*) >= 0.9 as is_bot_partner
    from people
    left join bot_games using (game_id)
    group by all
),

pauses as (
    select
        dataset,
        player,
        epoch(
            finished_at - lag(finished_at) over (partition by dataset, player order by finished_at)
        )
            as seconds
    from histories
),

timings as (
    select
        dataset,
        player,
        [
            median(seconds), min(seconds), countif(seconds <= 60) / count(*),
            countif(seconds <= 120) / count(*)
        ] as timing
    from pauses
    where seconds is not null
    group by dataset, player
),

timed as (
    select *
    from timings
    inner join (select dataset, player, list(source_id) as played from histories group by all)
        using (dataset, player)
),

-- People who play together have the same pauses because they have the same games.
same_timing as (
    select distinct dataset, one.player
    from timed as one
    inner join timed as other using (dataset, timing)
    where 2 * len(list_intersect(one.played, other.played)) < len(one.played)
),

verdicts as (
    select
        people.dataset,
        people.game_id,
        people.seat,
        case
            when accounts.is_bot_partner then 'bot partner'
            when same_timing.player is not null then 'identical timing'
            when accounts.has_bot_tag or people.has_bot_tag then 'version tag'
        end as step
    from people
    left join accounts using (dataset, player)
    left join same_timing using (dataset, player)
),

removals as (
    select dataset, game_id, seat, step, 0 as place from earlier_verdicts
    union all
    select dataset, game_id, seat, 'known bot' as step, 1 as place
    from seats
    semi join bot_games using (game_id)
    union all
    select dataset, game_id, seat, step, 2 as place from verdicts where step is not null
    union all
    select dataset, game_id, seat, 'left out by the source' as step, 3 as place
    from seats
    where is_excluded
)

select dataset, game_id, seat, arg_min(step, place) as step from removals group by all;

-- Question: which seats in human games are probably a bot's, or sat with one? (Appendix A)
-- Grain:    one row per removed (game_id, seat), with the first step that removes it.
-- Caveat:   two people who have only ever played together also have identical timing.
-- version: 1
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
    qualify count(*) over (partition by dataset, timing) > 1
),

verdicts as (
    select
        people.dataset,
        people.game_id,
        people.seat,
        case
            when accounts.is_bot_partner then 'bot partner'
            when timings.timing is not null then 'identical timing'
            when accounts.has_bot_tag or people.has_bot_tag then 'version tag'
        end as step
    from people
    left join accounts using (dataset, player)
    left join timings using (dataset, player)
    anti join bot_games using (game_id)
)

select dataset, game_id, seat, 'known bot' as step from seats semi join bot_games using (game_id)
union all
select dataset, game_id, seat, step from verdicts where step is not null
union all
select dataset, game_id, seat, 'left out by the source' as step from seats where is_excluded;

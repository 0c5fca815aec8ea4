-- Question: which seats in new_seats differ in a way that bot_screen can see? If it removes none
--           of these, each alone in a game, only histories or earlier verdicts can remove a seat.
with kinds as (
    select distinct dataset, player, actor_kind, is_screenable, has_bot_tag, is_excluded
    from new_seats
)

select *, row_number() over () as game_id, 0 as seat from kinds;

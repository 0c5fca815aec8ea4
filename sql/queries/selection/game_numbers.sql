-- Question: which of a person's games in a dataset is each seat of `cgap_known_seats`? They are in
--           the order of their times if all have one, else of their source ids if those are
--           distinct numbers, else of their files' names and their places in the files. An agent
--           has the number that the people at its table share. Exported games come first, in
--           the order that they came with. If that was withheld, the person's have no numbers.
with stored as (
    select game_id, row_number() over () as place from games
),

people as (
    select
        dataset, player, game_id, played_at, place,
        try_cast(source_id as bigint) as source_number,
        -- game2 comes before game10.
        list_transform(
            regexp_extract_all(file, '\d+|\D+'),
            lambda part: if(regexp_matches(part, '^\d'), lpad(part, 40, '0'), part)
        ) as file_order,
        list(seat) as seats,
        min(exported_number) as exported_number
    from cgap_known_seats
    inner join (select game_id, seat, exported_game_number as exported_number from seats)
        using (game_id, seat)
    inner join stored using (game_id)
    where actor_kind != 'agent' and player is not null
    group by all
),

orders as (
    select
        dataset, player,
        count(played_at) = count(*) as has_times,
        count(distinct source_number) = count(*) as has_numbers,
        min(exported_number) = 0 as is_withheld
    from people
    group by all
),

numbered as (
    select
        game_id, seats,
        row_number() over (
            partition by dataset, player
            order by
                exported_number, if(has_times, played_at, null),
                if(has_numbers, source_number, null), file_order, place
        ) as game_number
    from people
    inner join orders using (dataset, player)
    where is_withheld is not true
)

select game_id, unnest(seats) as seat, game_number from numbered
union all
select game_id, seat, min(game_number) as game_number
from cgap_known_seats
inner join (select game_id, game_number from numbered) using (game_id)
where actor_kind = 'agent'
group by game_id, seat
having min(game_number) = max(game_number);

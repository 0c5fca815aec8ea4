-- Question: which keys keep a join from being one to one, and which others look like them?
--           `our_keys` has the key of each move and `their_keys` that of each added row, as lists
--           of text.
with ours as (
    select key, max(n_games) as n_games, bool_or(is_counted) as is_counted
    from (
        select key, dataset, count(distinct game_id) as n_games, bool_or(is_counted) as is_counted
        from our_keys
        where list_count(key) = len(key)
        group by all
    )
    group by all
),

theirs as (
    select key, count(*) as n_rows from their_keys group by all
),

classified as (
    select
        array_to_string(list_transform(key, lambda part: coalesce(part, '')), ', ') as key_text,
        regexp_replace(lower(key_text), '[\s\p{Z}]', '', 'g') as normalised,
        case
            when n_rows is null then if(is_counted, 'without a row', 'unneeded')
            when n_games is null then 'without a move'
            when n_rows > 1 then 'doubled'
            when n_games > 1 then 'of several games'
            else 'matched'
        end as status
    from ours
    full join theirs using (key)
),

with_look_alikes as (
    select
        *,
        case when status = 'without a move' then
                min(key_text) filter (status != 'without a move') over (partition by normalised)
        end as look_alike
    from classified
)

select
    status,
    count(*) as n_keys,
    min_by({ 'key': key_text, 'look_alike': look_alike }, (look_alike is null, key_text), 5)
        as examples
from with_look_alikes
group by all;

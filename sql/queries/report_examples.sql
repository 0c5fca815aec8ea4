-- Question: which plays does the report show? Two of each kind for each subject.
with named as (
    select
        example_plays.*,
        games.fingerprint,
        subject_of(example_plays.setting, actor_kind, actor, partner) as subject
    from example_plays
    inner join games using (game_id)
)

select * exclude (group_key)
from (select *, row(*columns(within_dataset(['subject', 'example']))) as group_key from named)
qualify
    row_number() over (partition by group_key order by prominence desc, game_id asc, turn asc) <= 2
order by subject asc, example asc, prominence desc;

-- Question: which plays does the report show? Two of each kind for each subject.
select
    example_plays.*,
    games.fingerprint,
    case when example_plays.setting = 'human-ai' and actor_kind = 'human'
            then 'humans with ' || partner
        else actor
    end as subject
from example_plays
inner join games using (game_id)
qualify row_number() over (
        partition by
            example_plays.dataset, example_plays.n_players, example_plays.variant,
            example_plays.setting, subject, example
        order by prominence desc, game_id asc, turn asc
    ) <= 2
order by subject asc, example asc, prominence desc;

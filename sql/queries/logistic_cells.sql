-- Question: what do the logistic models fit? Plays with equal terms are one row.
-- Caveat:   as in the paper, a human-AI dataset gives its humans' plays. A group gives at most
--           5,000 games: a random sample, and the same one in a replication package.
with sampled as (
    select game_id
    from (select *, row(*columns(of_games(grain()))) as group_key from counted_games)
    where is_completed
    qualify row_number() over (partition by group_key order by hash(deck_id, team_id, n_turns))
        <= 5000
)

select
    columns(grain()),
    p_loss, n_hints, lives, tokens, deck_left,
    case when setting = 'human-ai' then partner else pair_type end as team,
    count(*) as n_plays,
    sum(is_loss::integer)::bigint as n_losses
from headline_plays
semi join sampled using (game_id)
left join game_pair_types using (game_id)
group by all
order by all;

-- Question: what do the games of each pair of agents in the dataset $1 add up to, in any seats?
--           In self-play, both names of the pair are the same.
with pairs as (
    select game_id, min(actor) as actor, max(actor) as partner
    from counted_seats
    where dataset = $1
    group by game_id
),

played as (
    select game_id, count(*) as n_plays, sum(gap_of(p_loss, is_loss)) as gap
    from counted_plays
    where dataset = $1
    group by game_id
)

select
    actor,
    partner,
    count(*) as n_games,
    coalesce(sum(n_plays), 0)::bigint as n_plays,
    sum(score) as score,
    sum(score_lenient) as lenient_score,
    count(*) filter (end_reason = 'strikeout') as strikeout_rate,
    coalesce(sum(gap), 0) as gap
from pairs
inner join games using (game_id)
left join played using (game_id)
group by actor, partner;

-- Question: which cards did the person try to play in the games $2 of the dataset $1, by source_id,
--           and what is their gap in each game and in all of them?
-- Grain:    one row per game in which they played a card, and one with no source_id for all.
select
    games.source_id,
    count(*) as n_plays,
    coalesce(sum(plays.p_loss), 0) as n_predicted,
    count(*) filter (where plays.is_loss) as n_failed,
    avg(gap_of(plays.p_loss, plays.is_loss)) as gap,
    list(
        { 'turn': plays.turn, 'p_loss': plays.p_loss, 'is_loss': plays.is_loss } order by plays.turn
    ) as plays
from plays
inner join games using (game_id)
where plays.dataset = $1 and plays.actor_kind = 'human' and list_contains($2, games.source_id)
group by rollup (games.source_id)
having count(*) > 0;

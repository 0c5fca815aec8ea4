-- Question: which plays show the gap of each of the user's groups best? `labelled_plays` has the
--           chosen plays, with the labels of their groups.
with best as (
    select
        columns(within_dataset(['labels', 'example'])),
        max({
            'prominence': prominence, 'game_id': game_id, 'turn': turn, 'p_loss': p_loss,
            'actor': actor, 'partner': partner
        }) as move
    from notable_plays
    inner join labelled_plays using (game_id, turn)
    group by all
)

select moves.*, 'play' as shows, games.fingerprint, games.public_id
from (select * exclude (move), unnest(move) from best) as moves
inner join games using (game_id)
order by prominence desc, game_id asc, turn asc;

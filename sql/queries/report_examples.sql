-- Question: which moves can the report show as examples, and which game is each in? One of each
--           kind for every combination of the columns by which a figure has rows, best first.
with hints_with_receivers as (
    select hint_risks.*, seats.actor_kind as partner_kind
    from hint_risks
    inner join seats on hint_risks.game_id = seats.game_id and hint_risks.receiver = seats.seat
    where hint_risks.receiver != hint_risks.seat
),

last_moves as (
    select
        columns(within_dataset(['actor', 'partner', 'game_id', 'team', 'score'])),
        n_turns - 1 as turn
    from counted_seats
    inner join (
        select game_id, n_turns, score from games where is_replayed and is_completed and n_turns > 0
    ) using (game_id)
    inner join (select game_id, team from game_teams) using (game_id)
),

candidates as (
    select
        * exclude (n_hints),
        'play' as shows, hint_count_of(n_hints) as hint_count, risk_bin(p_loss) as p_bin
    from notable_plays
    union all by name
    select
        columns(within_dataset(['actor', 'partner_kind', 'game_id', 'turn', 'p_loss'])),
        'hint' as shows, 'least explicit hint to play' as example, p_loss as prominence
    from hints_with_receivers
    where p_loss > 0 and not is_loss
    union all by name
    select
        columns(within_dataset(['actor', 'game_id', 'turn', 'p_loss'])),
        'discard' as shows,
        if(is_loss, 'earliest loss of a last copy', 'boldest safe discard') as example,
        if(is_loss, deck_left, p_loss) as prominence
    from discard_risks
    where p_loss > 0
    union all by name
    select *, 'game' as shows, 'best game' as example, score as prominence from last_moves
    union all by name
    select *, 'game' as shows, 'worst game' as example, -score as prominence from last_moves
),

best as (
    select
        * exclude (prominence, game_id, turn, p_loss, score),
        max({
            'prominence': prominence, 'game_id': game_id, 'turn': turn, 'p_loss': p_loss,
            'score': score
        }) as move
    from candidates
    group by all
)

select * exclude (kind)
from (
    select
        * exclude (move), unnest(move),
        struct_pack(*columns(within_dataset(['example']))) as kind
    from best
)
inner join (select game_id, fingerprint, public_id from games) using (game_id)
-- No figure crosses all of a play's columns, and with many agents their combinations are too many.
qualify
    shows != 'play' or 1 in (
        row_number() over (
            partition by kind, actor, cue, actor = partner
            order by prominence desc, game_id asc, turn asc
        ),
        row_number() over (
            partition by kind, partner order by prominence desc, game_id asc, turn asc
        ),
        row_number() over (
            partition by kind, hint_count, p_bin order by prominence desc, game_id asc, turn asc
        )
    )
order by prominence desc, game_id asc, turn asc;

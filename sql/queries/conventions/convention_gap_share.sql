-- Question: what is the gap of an actor's partners in `cgap_held_out`, and what share of it falls
--           on the plays in `cgap_covered`? A gap that may be 0 has no shares.
with partners_plays as (
    select
        game_id,
        gap_of(p_loss, is_loss) as gap,
        if(cgap_covered.turn is null, 0, gap) as covered_gap
    from counted_plays
    inner join cgap_held_out using (game_id)
    left join cgap_covered using (game_id, turn)
    where dataset = $1 and seats & ~(1 << seat) != 0
)

select estimate as partners_gap, if(ci_low > 0, beside_estimate / estimate, null) as gap_share
from ratio_of('partners_plays', []::varchar[], gap, 1, beside := covered_gap);

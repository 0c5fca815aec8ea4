-- Question: what did each of an actor's partners play? Pass this to ratio_by for their gap.
-- Grain:    one row per (game_id, actor, partner_seat).
-- version: 2
create view partners_plays as
select *
from seats_beside_actor
inner join (
    select
        game_id, seat as partner_seat, gap_of(risk, n_losses) as numerator, n_plays as denominator
    from seat_sums
) using (game_id, partner_seat);

-- Question: which seats had each actor as a partner? Unlike `partner`, this takes the actors of a
--           larger table one by one. In self-play an actor is its own partner.
-- Grain:    one row per (game_id, actor, partner_seat).
-- version: 2
create view seats_beside_actor as
select distinct own.* exclude (seat), other.* exclude (game_id)
from (select columns(within_dataset(['actor', 'game_id', 'seat'])) from counted_seats) as own
inner join (
    select game_id, seat as partner_seat, actor_kind as partner_kind, actor as partner from seats
) as other on own.game_id = other.game_id and own.seat != other.partner_seat;

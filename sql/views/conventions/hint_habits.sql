-- Question: on what share of its turns with a token does each actor hint, and what had hints told
--           it about the cards that it plays?
-- Grain:    one row per (GRAIN, actor).
-- Caveat:   what was told of colour and rank is given for the standard game only.
-- version: 3
create view hint_habits as
with seat_turns as (
    select game_id, seat, count(*) - count(slot) as numerator, count(*) as denominator
    from replayed_moves
    where tokens > 0
    group by all
),

turns as (
    select * from counted_seats inner join seat_turns using (game_id, seat)
),

hinting as (
    select
        columns(within_dataset(['actor'])),
        weight::bigint as n, estimate as hint_rate, ci_low, ci_high, unit
    from rate_by('turns', within_dataset(['actor']))
),

-- In the standard game a suit is ten bits of a mask: three 1s, two each of 2 to 4, and the 5.
played as (
    select
        columns(within_dataset(['actor', 'n_hints'])),
        if(variant = 'No Variant', hand[slot + 1], null) as left_open,
        ((1::bigint << 50) - 1) // 1023 as each_suit,
        left_open & ~(1023::bigint << 10 * suit) = 0 as knows_colour,
        left_open & ~(list_extract([7, 24, 96, 384, 512], rank) * each_suit) = 0 as knows_rank
    from counted_plays
    where is_replayed
),

told as (
    select
        columns(within_dataset(['actor'])),
        count(*) as n_plays,
        avg(n_hints) as mean_hints,
        avg((knows_colour and knows_rank)::double) as told_both_share,
        avg((knows_colour and not knows_rank)::double) as told_colour_share,
        avg((knows_rank and not knows_colour)::double) as told_rank_share,
        avg((not knows_colour and not knows_rank)::double) as told_neither_share
    from played
    group by all
)

select * replace (coalesce(n_plays, 0) as n_plays) from hinting natural left join told order by all;

-- Question: whose conventions stand for each group of games in `cgap_actors`? The people's, or
--           else those of the actor with the strongest hint signal. The $1 largest groups.
with per_seat as (
    select
        game_id, seat,
        count(focus_slot) as n, sum(p_focus_unplayable - is_focus_unplayable::double) as total
    from hints
    where not is_fallback
    group by all
),

signals as (
    select columns(within_dataset(['actor'])), sum(total) / sum(n) as signal
    from counted_seats
    inner join per_seat using (game_id, seat)
    group by all
),

leaders as (
    select * exclude (signal)
    from cgap_actors
    natural inner join signals
    qualify
        row_number() over (
            partition by dataset, n_players, variant, hand_size, setting
            order by actor_kind = 'human' desc, round(signal, 2) desc, actor desc
        ) = 1
    order by -n_games, dataset, n_players, variant, hand_size, setting
    limit $1
)

select * from leaders order by all;

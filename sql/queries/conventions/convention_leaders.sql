-- Question: whose conventions stand for each group of games in `cgap_actors`? The people's, or
--           else those of the actor with the strongest hint signal. The $1 largest groups.
with signals as (
    select dataset, actor, avg(p_focus_unplayable - is_focus_unplayable::double) as signal
    from hints
    group by all
),

leaders as (
    select cgap_actors.*
    from cgap_actors
    inner join signals using (dataset, actor)
    qualify
        row_number() over (
            partition by dataset, n_players, variant, hand_size, setting
            order by actor_kind = 'human' desc, round(signal, 2) desc, actor desc
        ) = 1
    order by -n_games, dataset, n_players, variant, hand_size, setting
    limit $1
)

select * from leaders order by all;

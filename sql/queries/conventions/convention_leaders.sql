-- Question: whose conventions stand for each group of games in the datasets $1? The people's, or
--           else those of the actor with the strongest hint signal. The $2 largest groups.
with senders as (
    select
        columns(within_dataset(['actor'])),
        count(distinct game_id) as n_hinted,
        avg(p_focus_unplayable - is_focus_unplayable::double) as signal
    from counted_hints
    where list_contains($1, dataset)
    group by all
)

select * exclude (n_hinted, signal)
from senders
qualify
    row_number() over (
        partition by dataset, n_players, variant, hand_size, setting
        order by actor_kind = 'human' desc, round(signal, 2) desc, actor desc
    ) = 1
order by -n_hinted, dataset, n_players, variant, hand_size, setting
limit $2;

-- Question: in which datasets of `cgap_own_names` might the names not tell people apart? Those in
--           which many games have a person with no name, or with one that programs give to
--           everyone, and those in which one person or team plays every game.
with names as (
    select
        dataset, player,
        count(*) as n_seats,
        sum(1 / n_players) as n_tables,
        max(n_players) as most_seats,
        min(team_id) as first_team,
        max(team_id) as last_team,
        bool_or(actor_kind = 'human') as is_human
    from cgap_own_names
    where actor_kind != 'agent'
    group by all
),

judged as (
    select
        *,
        coalesce(regexp_full_match(
            player,
            '(you|me|self|du|sie|vous|toi|tú|tu|jij|你|あなた|guest|anon|anonymous|unknown|partner'
            || '|teammate|(human[ _-]?)?(player|human|user|seat|participant|subject|person|worker'
            || '|spieler|joueur|jugador)[ _#-]?[0-6]?)',
            'i'
        ), is_human) as is_generic_name
    from names
)

select
    dataset,
    list(player order by player) filter (is_generic_name and player is not null) as generic_names,
    -- More names than seats, such as user1 to user6, are people's own.
    coalesce(sum(n_seats) filter (is_generic_name), 0) >= sum(n_tables) - 1e-6
    and countif(is_generic_name) <= max(most_seats) as is_generic
from judged
group by dataset
having is_generic or min(first_team) = max(last_team);

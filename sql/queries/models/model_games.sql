-- Question: which of `model_seats` speak for their game? Those that count and have every variable,
--           and of these the preferred kind. A game counts once for each set of values they have.
with ranked as (
    select
        * exclude (is_preferred),
        rank() over (
            partition by game_id order by left_out_as is not null, missing != [], not is_preferred
        ) as place
    from model_seats
)

select distinct * exclude (place) from ranked where place = 1;

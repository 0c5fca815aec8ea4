-- Question: how often do a user's decisions fail at each level of predicted risk?
with clustered as (
    select
        p_loss,
        is_loss,
        case when $1 then cgap_cluster else cgap_row::varchar end as game_id,
        'all' as whole
    from chosen_decisions
)

select * exclude (whole) rename (n_games as n_clusters) from calibration_by('clustered', ['whole']);

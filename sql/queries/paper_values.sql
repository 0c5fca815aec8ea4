-- Question: what do the views give on the paper's corpora? One row per value, for paper_check.
with agent_hints as (
    select * from counted_hints where actor_kind = 'agent'
),

per_card_plays as (
    select * replace (p_loss_per_card as p_loss) from headline_plays
),

spare_life_plays as (
    select * from headline_plays where lives > 1
),

participants as (
    select
        dataset, player, count(distinct game_id) as n_games, count(distinct partner) as n_partners
    from counted_plays
    where actor_kind = 'human' and player is not null
    group by all
),

results as (
    select 'gap_by_setting' as analysis, actor_kind as subject, * from gap_by_setting
    union all by name
    select 'gap_by_subject' as analysis, * from gap_by_subject
    union all by name
    select 'gap_by_hint_count' as analysis, hint_count as subject, 1 - loss_rate as success_rate, *
    from gap_by('headline_plays', ['dataset', 'hint_count'])
    union all by name
    select 'gap_by_partner_and_hint_count' as analysis, partner || ' ' || hint_count as subject, *
    from gap_by_partner_and_hint_count
    union all by name
    select
        'gap_by_lives' as analysis, lives::varchar as subject, *,
        n_plays / sum(n_plays) over (partition by dataset) as share
    from gap_by('headline_plays', ['dataset', 'lives'])
    union all by name
    select 'spare_life' as analysis, * from gap_by('spare_life_plays', ['dataset'])
    union all by name
    select 'per_card' as analysis, partner as subject, *
    from gap_by('per_card_plays', ['dataset', 'partner'])
    union all by name
    select 'posterior_comparison' as analysis, actor_kind as subject, * from posterior_comparison
    union all by name
    select 'calibration' as analysis, actor_kind || ' ' || p_bin as subject, * from calibration
    union all by name
    select 'actor_loss' as analysis, actor || ' ' || measure as subject, * from actor_loss
    union all by name
    select 'play_time_statistics' as analysis, actor as subject, * from play_time_statistics
    union all by name
    select 'cascade_after_loss' as analysis, partner as subject, *
    from (select dataset, partner, reading, gap_change from cascade_after_loss)
    pivot (any_value(gap_change) for reading in ('paired', 'unpaired'))
    union all by name
    select 'hint_quality' as analysis, *
    from (
        select dataset, actor as subject, measure, estimate from hint_quality where actor != 'human'
        union all
        select dataset, 'agents' as subject, measure, estimate
        from hint_quality_by('agent_hints', ['dataset'])
    )
    pivot (any_value(estimate) for measure in (
        'disambiguation', 'disambiguation_touched', 'playability'
    ))
    union all by name
    select 'agent_hints' as analysis, dataset, count(*) as n from agent_hints group by all
    union all by name
    select
        'plays_after_hints' as analysis, agent_hints.dataset, agent_hints.actor as subject,
        count(*) as n, avg(counted_plays.is_loss::integer) as loss_rate
    from agent_hints
    inner join counted_plays using (game_id)
    where counted_plays.turn = agent_hints.turn + 1
    group by all
    union all by name
    select
        'participant_contrasts' as analysis,
        concat_ws(' ', partner, other_partner, min_games) as subject, *
    from participant_contrasts
    union all by name
    select
        'participants' as analysis, dataset, count(*) as n_people,
        countif(n_partners = 1) as with_one, countif(n_partners = 2) as with_two,
        countif(n_partners = 3) as with_three,
        median(n_games) as median_games, avg(n_games) as mean_games, max(n_games) as most_games
    from participants
    group by all
    union all by name
    select
        'failure_categories' as analysis, subject || ' ' || category as subject, * exclude (subject)
    from failure_categories
    union all by name
    select 'score_summary' as analysis, measure as subject, * from score_summary
    union all by name
    select 'score_by_team' as analysis, team || ' ' || measure as subject, * from score_by_team
    union all by name
    select 'score_bands' as analysis, dataset, band_top::varchar as subject, sum(share) as share
    from score_distribution
    where scoring = 'lenient'
    group by all
    union all by name
    select
        'learning_observations' as analysis, dataset,
        count(*) as n, count(distinct player) as n_people,
        count(distinct [player, partner]) as n_trials
    from learning_observations
    group by all
    union all by name
    select 'learning_fits' as analysis, partner as subject, * from learning_fits
    union all by name
    select 'namesakes' as analysis, 'hanabidata' as dataset, *
    from (
        select agent as subject, pairing, loss_rate
        from partner_loss_across_settings
        where dataset in ('rule-agents', 'eger-agents')
    )
    pivot (any_value(loss_rate) for pairing in ('same name only', 'same algorithm'))
    union all by name
    select
        'endings' as analysis, dataset, countif(is_completed) as completed,
        countif(is_completed and (end_reason != 'natural' or n_drawn >= 50)) as deck_spent
    from (
        select games.*, any_value(n_players * hand_size) + count(*) as n_drawn
        from games
        inner join
            (
                select game_id from plays
                union all
                select game_id from discards
            )
            using (game_id)
        where dataset = 'ah2ac2'
        group by all
    )
    group by all
),

numbers as (
    select
        dataset, analysis, coalesce(subject, '') as subject,
        try_cast(columns(* exclude (dataset, analysis, subject)) as double)
    from results
)

select dataset, analysis, subject, quantity, value
from numbers
unpivot (value for quantity in (columns(* exclude (dataset, analysis, subject))));

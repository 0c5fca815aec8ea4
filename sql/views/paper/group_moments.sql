-- Question: what do the paper's significance tests compare? (Appendix H)
-- Grain:    one row per (GAME_GRAIN, outcome, subject).
-- Caveat:   as in the paper, only finished games count.
-- version: 3
create view group_moments as
select
    columns(of_games(grain())), 'loss, by partner' as outcome, partner as subject,
    count(*) as n, avg(is_loss::integer) as mean, var_samp(is_loss::integer) as variance,
    true as is_binary
from counted_plays
where is_completed and setting = 'human-ai' and actor_kind = 'human'
group by all
union all
select
    columns(of_games(grain())), 'gap, by pair type' as outcome, pair_type as subject,
    count(*) as n, avg(gap_of(p_loss, is_loss)) as mean,
    var_samp(gap_of(p_loss, is_loss)) as variance, false as is_binary
from counted_plays
inner join game_pair_types using (game_id)
where is_completed
group by all
union all
select
    columns(of_games(grain())), 'disambiguation, by sender' as outcome, actor as subject,
    count(disambiguation) as n, avg(disambiguation) as mean, var_samp(disambiguation) as variance,
    false as is_binary
from counted_hints
semi join (select game_id from games where is_completed) using (game_id)
where actor_kind = 'agent'
group by all
union all
select
    columns(of_games(grain())), 'playability, by sender' as outcome, actor as subject,
    sum(n_touched)::bigint as n, sum(n_playable) / nullif(sum(n_touched), 0) as mean,
    mean * (1 - mean) * n / nullif(n - 1, 0) as variance, true as is_binary
from counted_hints
semi join (select game_id from games where is_completed) using (game_id)
where actor_kind = 'agent'
group by all
union all
select
    columns(of_games(grain())), 'score, by team' as outcome, team as subject,
    count(*) as n, avg(score) as mean, var_samp(score) as variance, false as is_binary
from team_games
where is_completed
group by all;

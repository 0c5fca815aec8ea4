-- Question: how are scores spread, under both rules? (Figures 1a, A4, A5 and A7)
-- Grain:    one row per (GAME_GRAIN, team, scoring, score_band).
-- Caveat:   shares are of all the dataset's games, so they add up over teams and bands.
--           Games that were cut short are a band of their own.
-- version: 3
create view score_distribution as
with banded as (
    select
        columns(of_games(within_dataset(['team', 'scoring']))),
        (points + 4) // 5 * 5 as band_top,
        count(*) as n_games
    from (select *, score as strict, score_lenient as lenient from team_games)
    unpivot include nulls (points for scoring in (strict, lenient))
    group by all
)

select
    * exclude (n_games),
    case
        when band_top is null then 'cut short'
        when band_top = 0 then '0'
        else (band_top - 4) || '–' || band_top
    end as score_band,
    n_games,
    n_games / sum(n_games) over (
        partition by row(*columns(of_games(within_dataset(['scoring']))))
    ) as share
from banded
order by all;

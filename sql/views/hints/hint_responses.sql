-- Question: what does the receiver of each actor's hints do next? (Figure A2c)
-- Grain:    one row per (GRAIN, actor, response).
-- Caveat:   a hint after which its receiver never moved again is left out.
-- version: 3
create view hint_responses as
with per_game as (
    select
        columns(within_dataset(['actor', 'game_id'])),
        count(*) as denominator,
        countif(not is_next_loss)::bigint as "successful play",
        countif(is_next_loss)::bigint as "failed play",
        countif(next_action = 'discard')::bigint as discard,
        countif(next_action = 'hint')::bigint as hint
    from counted_hints
    where next_action is not null
    group by all
),

responses as (
    select * replace (coalesce(numerator, 0) as numerator)
    from per_game
    unpivot include nulls (
        numerator for response in ("successful play", "failed play", discard, hint)
    )
)

select
    columns(within_dataset(['actor', 'response'])),
    round(estimate * weight)::bigint as n_hints, estimate as share, ci_low, ci_high, unit
from rate_by('responses', within_dataset(['actor', 'response']))
order by all;

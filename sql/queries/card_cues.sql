-- Question: which kind of play carries the gap of the actor $1?
with its_plays as (
    select * from counted_plays where actor = $1
)

select * from cue_shares_by('its_plays', within_dataset(['actor'])) order by all;

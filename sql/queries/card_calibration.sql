-- Question: how often do the plays of the actor $1 fail at each level of predicted risk?
with its_plays as (
    select * from counted_plays where actor = $1
)

select * from calibration_by('its_plays', grain());

-- Question: does a cell of a user's table say that a decision failed? NULL if it is neither.
-- version: 1
create macro as_outcome(cell) as
case
    when try_cast(cell as double) = 1 or lower(cell::varchar) in ('true', 'yes') then true
    when try_cast(cell as double) = 0 or lower(cell::varchar) in ('false', 'no') then false
end;

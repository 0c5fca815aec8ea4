-- Question: is this no hint, one hint, or more?
-- version: 1
create macro hint_count_of(n_hints) as
case when n_hints >= 2 then '2+' when n_hints = 1 then '1' when n_hints = 0 then '0' end;

-- Question: what is the square of an estimate's move when rows with these pulls and shares of its
--           two sides are left out?
-- version: 1
create macro squared_move(pull, share, other_pull, other_share) as
(pull / (1 - share) + other_pull / (1 - other_share)) ** 2;

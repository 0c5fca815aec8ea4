-- Question: what does one unit add to the jackknife's variance? The square of the change in the
--           estimate when it is left out, from its influence on each side and its share of each.
-- version: 1
create macro squared_deviation(influence, share, other_influence, other_share) as
(influence / (1 - share) + other_influence / (1 - other_share)) ** 2;

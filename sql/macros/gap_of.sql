-- Question: what is the gap of one move? Its predicted chance to fail, minus 1 if it failed. A
--           group's gap is the mean of this. Given sums over moves, it gives the sum of their gaps.
-- version: 1
create macro gap_of(predicted, observed) as predicted - observed::double;

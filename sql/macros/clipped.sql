-- Question: where does an interval end, given the range of its quantity? NULL stays NULL.
-- version: 1
create macro clipped(bound, lowest, highest) as
case when bound < lowest then lowest when bound > highest then highest else bound end;

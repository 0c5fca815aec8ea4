-- Question: what is an interval's end, once limited to the possible range? NULL stays NULL.
-- version: 1
create macro clipped(bound, lowest, highest) as
case when bound < lowest then lowest when bound > highest then highest else bound end;

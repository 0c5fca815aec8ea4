-- Question: which columns keep these groups of moves apart? The grain, then the given ones.
-- version: 2
create macro within_dataset(dims) as list_concat(grain(), dims);

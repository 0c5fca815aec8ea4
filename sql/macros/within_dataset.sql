-- Question: which columns does every analysis keep apart? These four, then the given ones.
-- version: 1
create macro within_dataset(dims) as
list_concat(['dataset', 'n_players', 'variant', 'setting'], dims);

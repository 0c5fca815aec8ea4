-- Question: which columns does every analysis keep apart?
-- version: 1
create macro grain() as ['dataset', 'n_players', 'variant', 'hand_size', 'setting', 'actor_kind'];

-- Question: which of these columns apply to a whole game? All but actor_kind, which varies by seat.
-- version: 1
create macro of_games(dims) as list_filter(dims, lambda name: name != 'actor_kind');

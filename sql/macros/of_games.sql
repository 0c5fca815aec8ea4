-- Question: which of these columns does a whole game have? Its seats may be of several kinds.
-- version: 1
create macro of_games(dims) as list_filter(dims, lambda name: name != 'actor_kind');

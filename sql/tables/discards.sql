-- Holds: every chosen discard. A misplay is in plays.
-- Grain: one row per (game_id, turn). counted_discards adds setting, partner and player.
-- Rows:  replayed
create table discards (
    dataset varchar,
    actor varchar,
    game_id bigint,
    turn integer,
    seat integer,
    slot integer,
    suit integer,
    rank integer,
    n_hints integer,
    lives integer,
    tokens integer,
    has_half_token boolean,
    deck_left integer,
    p_critical double,
    is_critical boolean
);

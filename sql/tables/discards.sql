-- Holds: every chosen discard. A misplay is in plays.
-- Grain: one row per (game_id, turn).
create table discards (
    dataset varchar,
    n_players integer,
    variant varchar,
    setting varchar,
    actor_kind varchar,
    actor varchar,
    partner varchar,
    player varchar,
    game_id bigint,
    turn integer,
    seat integer,
    slot integer,
    suit integer,
    rank integer,
    n_hints integer,
    lives integer,
    tokens integer,
    deck_left integer,
    p_critical double,
    is_critical boolean,
    is_completed boolean
);

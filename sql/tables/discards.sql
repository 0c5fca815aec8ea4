-- Holds: every chosen discard. A misplay is in plays.
-- Grain: one row per (game_id, turn). counted_discards adds setting, partner and player.
-- Rows:  replayed
create table discards (
    dataset varchar not null,
    actor varchar not null,
    game_id bigint not null,
    turn integer not null,
    seat integer not null,
    slot integer not null,
    suit integer not null,
    rank integer not null,
    n_hints integer not null,
    lives integer not null,
    tokens integer not null,
    has_half_token boolean not null,
    deck_left integer not null,
    p_critical double,
    is_critical boolean not null,
    move_seconds double,
    is_fallback boolean not null
);

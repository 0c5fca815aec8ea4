-- Holds: every hint. The actor is its sender.
-- Grain: one row per (game_id, turn). counted_hints adds setting, partner and player.
-- Rows:  replayed
create table hints (
    dataset varchar not null,
    actor varchar not null,
    game_id bigint not null,
    turn integer not null,
    seat integer not null,
    receiver integer not null,
    is_colour boolean not null,
    hint_value integer not null,
    lives integer not null,
    tokens integer not null,
    has_half_token boolean not null,
    deck_left integer not null,
    n_touched integer not null,
    n_playable integer not null,
    disambiguation double,
    disambiguation_touched double,
    focus_slot integer,
    p_focus_unplayable double,
    is_focus_unplayable boolean,
    next_action varchar,
    is_next_loss boolean,
    move_seconds double,
    is_fallback boolean not null
);

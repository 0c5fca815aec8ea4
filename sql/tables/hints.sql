-- Holds: every hint. The actor is its sender.
-- Grain: one row per (game_id, turn). counted_hints adds setting, partner and player.
-- Rows:  replayed
create table hints (
    dataset varchar,
    actor varchar,
    game_id bigint,
    turn integer,
    seat integer,
    receiver integer,
    is_colour boolean,
    hint_value integer,
    lives integer,
    tokens integer,
    has_half_token boolean,
    deck_left integer,
    n_touched integer,
    n_playable integer,
    disambiguation double,
    disambiguation_touched double,
    focus_slot integer,
    p_focus_unplayable double,
    is_focus_unplayable boolean,
    next_action varchar,
    is_next_loss boolean
);

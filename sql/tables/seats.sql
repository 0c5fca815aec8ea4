-- Holds: who sat where.
-- Grain: one row per (game_id, seat).
-- Rows:  replayed
create table seats (
    dataset varchar,
    n_players integer,
    variant varchar,
    hand_size integer,
    setting varchar,
    actor_kind varchar,
    actor varchar,
    partner varchar,
    player varchar,
    alias varchar,
    team_id bigint,
    game_id bigint,
    seat integer,
    is_completed boolean,
    is_screenable boolean,
    has_bot_tag boolean,
    is_excluded boolean,
    n_fallbacks integer,
    exported_game_number integer
);

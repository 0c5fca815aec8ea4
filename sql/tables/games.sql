-- Holds: every game that was loaded, truncated ones included.
-- Grain: one row per game_id.
-- Rows:  replayed
create table games (
    dataset varchar,
    n_players integer,
    variant varchar,
    hand_size integer,
    setting varchar,
    game_id bigint,
    public_id bigint,
    source varchar,
    source_id varchar,
    file varchar,
    fingerprint ubigint,
    deck_id bigint,
    team_id bigint,
    options varchar,
    start_seat integer,
    played_at timestamp,
    was_dated boolean,
    end_reason varchar,
    is_completed boolean,
    score integer,
    score_lenient integer,
    n_turns integer,
    n_dropped_moves integer,
    is_replayed boolean
);

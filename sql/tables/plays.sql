-- Holds:  every attempt to play a card, with the state just before it.
-- Grain:  one row per (game_id, turn).
-- Caveat: includes truncated games and screened seats; counted_plays leaves them out.
-- Rows:   replayed
create table plays (
    dataset varchar,
    n_players integer,
    variant varchar,
    hand_size integer,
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
    has_half_token boolean,
    deck_left integer,
    cue varchar,
    p_loss double,
    p_loss_per_card double,
    is_loss boolean,
    is_deck_play boolean,
    is_completed boolean,
    is_replayed boolean,
    unseen bigint,
    playable bigint,
    hand bigint[]
);

-- Holds:  every attempt to play a card, with the state just before it.
-- Grain:  one row per (game_id, turn).
-- Caveat: includes screened seats; counted_plays leaves them out.
-- Rows:   replayed
create table plays (
    dataset varchar not null,
    n_players integer not null,
    variant varchar not null,
    hand_size integer not null,
    setting varchar not null,
    actor_kind varchar not null,
    actor varchar not null,
    partner varchar not null,
    player varchar,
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
    cue varchar,
    p_loss double not null,
    p_loss_per_card double not null,
    is_loss boolean not null,
    is_deck_play boolean,
    is_completed boolean not null,
    is_replayed boolean not null,
    unseen bigint,
    playable bigint,
    hand bigint[],
    move_seconds double
);

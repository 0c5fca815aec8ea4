-- Holds: the hierarchical models of convention learning that `cgap learn` has fitted.
-- Grain: one row per (GRAIN, partner).
-- Rows:  stored
create table learning_fits (
    dataset varchar,
    n_players integer,
    variant varchar,
    hand_size integer,
    setting varchar,
    actor_kind varchar,
    partner varchar,
    n_observations integer,
    n_people integer,
    slope double,
    hdi_low double,
    hdi_high double,
    p_positive double,
    slope_sd double,
    r_hat double,
    n_divergences integer
);

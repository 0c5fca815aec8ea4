-- Holds: the hierarchical models of convention learning that `cgap learn` has fitted.
-- Grain: one row per (dataset, n_players, variant, setting, partner).
create table learning_fits (
    dataset varchar,
    n_players integer,
    variant varchar,
    setting varchar,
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

-- Holds:  what clones and baselines predicted for partners that they never saw, and what happened.
-- Grain:  one row per (study, subject, partner, predictor, measure).
-- Caveat: shipped with cgap, the same in every store. `make bench-proxy` measures it again.
create table proxy_validation (
    study varchar,
    subject varchar,
    partner varchar,
    predictor varchar,
    measure varchar,
    predicted double,
    actual double,
    ci_low double,
    ci_high double,
    unit varchar,
    provenance varchar
);

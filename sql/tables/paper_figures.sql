-- Holds:  figures as arXiv 2609.11489 prints them, and where each has its counterpart here.
-- Grain:  one row per published figure.
-- Caveat: for comparison only. No result is computed from these.
create table paper_figures (
    place varchar,
    figure varchar,
    dataset varchar,
    analysis varchar,
    subject varchar,
    quantity varchar,
    printed varchar,
    noise_sd double,
    explanation varchar,
    explained_low double,
    explained_high double
);

-- Holds: what cgap measures on the paper's corpora. Refreshed whenever one of them changes.
-- Grain: one row per (dataset, analysis, subject, quantity).
-- Rows:  computed
-- Sources: paper_values, corpus_moments, logistic_cells, partner_cells
-- version: 2
create table paper_measurements (
    dataset varchar,
    analysis varchar,
    subject varchar,
    quantity varchar,
    value double
);

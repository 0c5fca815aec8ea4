-- Question: how many suits does a variant have?
-- version: 1
create macro n_suits(variant) as
coalesce(try_cast(regexp_extract(variant, '(\d) Suits', 1) as integer), 5);

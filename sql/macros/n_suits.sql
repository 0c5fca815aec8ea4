-- Question: how many suits does a variant have? The mixes whose names do not say have six.
-- version: 2
create macro n_suits(variant) as
coalesce(
    try_cast(regexp_extract(variant, '(\d) Suits', 1) as integer), if(variant like '% Mix', 6, 5)
);

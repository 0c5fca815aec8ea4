-- Question: where does the interval of a score end, given that it lies between 0 and a perfect
--           game? A group with no one variant may have six suits.
-- version: 1
create macro clipped_score(bound, variant) as
clipped(bound, 0, 5 * if(variant is null, 6, n_suits(variant)));

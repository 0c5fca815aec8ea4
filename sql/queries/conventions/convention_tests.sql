-- Question: what is each ratio in `cgap_rule_sums`, which has each game's sums, and how sure?
select group_key.test, estimate, se, freedom, ci_low, ci_high, unit, n_clusters
from ratio_of('cgap_rule_sums', ['test'], total, size, sign := direction);

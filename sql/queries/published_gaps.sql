-- Question: which gaps of people does the paper print? For labelled comparison only.
select dataset, replace(figure, ': gap', '') as figure, published
from paper_check
where place = 'Table 2' and suffix(figure, ': gap') and dataset != 'rule-agents';

-- Question: which datasets were played for a prediction, and did an error stop them?
select distinct dataset, dataset in (select dataset from rejects) as is_stopped
from games
where starts_with(source, 'proxy-');

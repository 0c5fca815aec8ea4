-- Question: which datasets hold an evaluated agent's games with the trained agents?
select distinct dataset from games where starts_with(source, 'trained-');

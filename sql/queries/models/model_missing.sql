-- Question: how many of `model_rows` does each group lose because a variable has no value, and
--           which groups of the grain does it span?
select
    labels,
    count(*) as n_rows,
    count(*) filter (missing != []) as n_missing,
    count(distinct game_id) filter (missing != []) as n_games_missing,
    list_sort(list_distinct(flatten(list(distinct missing)))) as variables,
    list(distinct grain order by grain) filter (missing = []) as spanned
from model_rows
where left_out_as is null
group by all
order by labels;

-- Question: which groups of `selection` have games whose people cgap cannot tell apart?
select
    labels,
    first(question order by has_several_people desc, dataset asc) as question,
    first(caveat order by dataset) as caveat,
    bool_or(has_several_people) as has_several_people
from (select distinct labels, game_id from selection where left_out_as is null)
inner join games using (game_id)
inner join cgap_unidentified using (dataset)
where setting != 'ai-ai'
group by labels;

-- Question: which datasets of `cgap_matched_games` only happen to have source ids that a table
--           lists? Those of which the table covers less than half as much as of another dataset,
--           which has most of the same ids.
with matched as (
    select distinct dataset, source_id from games semi join cgap_matched_games using (game_id)
),

coverage as (
    select dataset, n_ids, n_ids / n_all as share
    from (select dataset, count(*) as n_ids from matched group by all)
    inner join (select dataset, count(distinct source_id) as n_all from games group by all)
        using (dataset)
),

overlap as (
    select one.dataset, other.dataset as other_dataset, count(*) as n_shared
    from matched as one
    inner join matched as other using (source_id)
    group by all
)

select distinct overlap.dataset
from overlap
inner join coverage as own on overlap.dataset = own.dataset
inner join coverage as other on overlap.other_dataset = other.dataset
where other.share > 2 * own.share and 2 * n_shared > own.n_ids;

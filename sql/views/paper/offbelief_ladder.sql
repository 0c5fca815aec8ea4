-- Question: do the retrained Off-Belief Learning agents show what the paper finds in the released
--           ones? (Section 4.5, Appendix X)
-- Grain:    one row per (GRAIN, comparison, level, hint_count).
-- Caveat:   these are other agents than the paper's, so paper_check does not read this. Intervals
--           hold for these networks, and not for others that the same method would train.
-- version: 1
create view offbelief_ladder as
with among_levels as materialized (
    select
        columns(within_dataset(['actor', 'partner', 'game_id', 'p_loss', 'is_loss', 'hint_count'])),
        try_cast(replace(partner, 'offbelief-', '') as integer) as partners_level
    from counted_plays
    where starts_with(actor, 'offbelief-') and starts_with(partner, 'offbelief-')
),

compared as (
    select * replace ('any' as hint_count), 'level' as comparison, partners_level as level
    from among_levels
    where actor = partner
    union all
    select *, 'hints' as comparison, partners_level as level
    from among_levels
    where actor = partner
    union all
    select * replace ('any' as hint_count), 'seeds' as comparison, 1 as level
    from among_levels
    where list_sort([actor, partner]) = ['offbelief-1', 'offbelief-1b']
    union all
    select * replace ('any' as hint_count), 'partner' as comparison, partners_level as level
    from among_levels
    where actor = 'offbelief-1' and partners_level > 1
)

select
    * exclude (gap_se, ceiling_share, n_clusters, noise_sd),
    abs(gap - published) > 3 * sqrt(gap_se ** 2 + noise_sd ** 2) as differs_from_paper
from gap_by('compared', within_dataset(['comparison', 'level', 'hint_count']))
inner join paper_ladder using (comparison, level, hint_count)
order by all;

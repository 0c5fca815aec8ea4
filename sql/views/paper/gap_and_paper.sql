-- Question: how does each dataset's gap stand beside the one that the paper prints?
-- Grain:    one row per (GRAIN).
-- Caveat:   jaxmarl is set beside Off-Belief Learning level 1, which it probably is.
--           As in the paper, only finished games count.
-- version: 3
create view gap_and_paper as
with printed as (
    select
        unnest(case when dataset = 'obl-1' then [dataset, 'jaxmarl'] else [dataset] end) as dataset,
        2 as n_players,
        'No Variant' as variant,
        5 as hand_size,
        subject as actor_kind,
        replace(printed, ' pp', '')::double / 100 as published
    from paper_figures
    where analysis = 'gap_by_setting' and quantity = 'gap'
),

finished_plays as (
    select * from counted_plays where is_completed
)

select * from gap_by('finished_plays', grain()) natural left join printed order by all;

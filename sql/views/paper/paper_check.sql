-- Question: which of the paper's figures hold here?
-- Grain:    one row per published figure.
-- Caveat:   a simulated or resampled figure is within noise if it is at most three standard
--           deviations of a difference between two runs from the published one, beyond rounding.
--           An explanation holds only within the range that it can account for.
-- version: 2
create view paper_check as
with figures as (
    select * replace (coalesce(subject, '') as subject), rowid as figure_number from paper_figures
),

compared as (
    select
        figures.*,
        case when suffix(printed, '%') or suffix(printed, 'pp') then 100 else 1 end as scale,
        regexp_extract(printed, '[-+0-9.e]+') as digits,
        digits::double / scale as published,
        length(split_part(split_part(digits, 'e', 1), '.', 2)) as n_decimals,
        coalesce(try_cast(split_part(digits, 'e', 2) as integer), 0) as exponent,
        10 ** (exponent - n_decimals) / scale / 2 * 1.000001 as rounding,
        paper_measurements.value as ours
    from figures
    left join paper_measurements using (dataset, analysis, subject, quantity)
)

select
    place, figure, dataset, printed, published, ours,
    printf(
        '%.'
        || (n_decimals + (ours != round(ours))::integer)
        || if(contains(digits, 'e'), 'e', 'f'),
        ours * scale
    ) || regexp_extract(printed, '%| pp') as ours_as_printed,
    case
        when ours is null then 'no_data'
        when abs(ours - published) <= rounding then 'match'
        when abs(ours - published) <= rounding + 3 * sqrt(2) * noise_sd then 'within_noise'
        when ours between explained_low and explained_high then 'explained'
        else 'differs'
    end as verdict,
    case
        when verdict = 'explained' then explanation
        when
            verdict = 'no_data' and place = 'Table A12'
            then 'Needs `cgap learn ' || dataset || '`.'
        when verdict = 'no_data' then 'Needs a dataset that is not here.'
    end as reason
from compared
order by figure_number;

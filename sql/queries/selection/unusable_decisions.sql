-- Question: which rows of a user's decisions lack a probability, an outcome or a cluster?
with checked as (
    select
        cgap_row,
        case
            when p_loss is null or not p_loss between 0 and 1
                then { 'role': 'predicted', 'cell': cgap_predicted, 'expected': 'between 0 and 1' }
            when is_loss is null
                then { 'role': 'outcome', 'cell': cgap_outcome, 'expected': '0 or 1' }
            when cgap_cluster is null
                then { 'role': 'cluster', 'cell': cgap_cluster, 'expected': 'a name' }
        end as fault
    from chosen_decisions
)

select cgap_row, fault.role, fault.cell, fault.expected, count(*) over () as n_rows
from checked
where fault is not null
order by cgap_row
limit 10;

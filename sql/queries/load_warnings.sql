-- Question: what should someone who has just loaded games into the dataset $1 be told of it?
select
    (select reject_share from datasets where dataset = $1 and may_be_biased) as biasing_share,
    (
        select count(*) - count(distinct source_id) from games
        where dataset = $1 and source = 'simulation'
    ) as n_resimulated;

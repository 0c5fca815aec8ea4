-- Question: how many independent units does an interval need? With fewer, none is given.
-- version: 2
create macro fewest_clusters() as 3;

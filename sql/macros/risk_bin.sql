-- Question: in which tenth of its range is a posterior? Gives that tenth's lower end.
-- version: 1
create macro risk_bin(p) as least(floor(p * 10 + 1e-9), 9) / 10;

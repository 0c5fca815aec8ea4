-- Question: how often do a user's decisions fail at each level of predicted risk?
select * from calibration_by('selection', [], cluster := cluster_key);

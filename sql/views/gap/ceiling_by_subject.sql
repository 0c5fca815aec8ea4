-- Question: how much of its ceiling does each subject reach? (Table A9)
-- Grain:    one row per (GRAIN, subject).
-- version: 3
create view ceiling_by_subject as
select * from ceiling_by('subject_plays', within_dataset(['subject']));

-- Question: how does the gap range over pair types, humans with each agent, and agents?
--           (Figure A3, Table A4)
-- Grain:    one row per (GRAIN, subject).
-- version: 3
create view gap_by_subject as
select * from gap_by('subject_plays', within_dataset(['subject']));

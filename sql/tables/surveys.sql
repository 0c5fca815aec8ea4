-- Holds: HanabiData's questionnaires, each filled in after the game that source_id names.
-- Grain: one row per survey.
-- Rows:  stored
create table surveys (
    dataset varchar,
    player varchar,
    source_id varchar,
    partner varchar,
    age varchar,
    is_gamer boolean,
    board_game_experience integer,
    hanabi_experience integer,
    recency integer,
    usual_score integer,
    intention_rating integer,
    skill_rating integer,
    like_rating integer
);

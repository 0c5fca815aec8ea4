-- Question: whom are these moves about? People who play with agents are told apart by the agent.
-- version: 1
create macro subject_of(setting, actor_kind, actor, partner) as
if(setting = 'human-ai' and actor_kind = 'human', 'humans with ' || partner, actor);

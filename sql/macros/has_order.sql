-- Question: does a game's log say when it was played, by a time or a numeric id? Exports have
--           neither, and `was_dated` says whether the original did.
-- version: 1
create macro has_order(source, source_id, played_at, was_dated) as
coalesce(
    was_dated,
    played_at is not null or (try_cast(source_id as bigint) is not null and source != 'hanabidata')
);

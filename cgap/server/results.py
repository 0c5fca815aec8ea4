"""Store a casual game, and tell its player their gap."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup

from cgap.analysis.opening import open_database, writing
from cgap.analysis.selection.relations import find_game
from cgap.base.definitions import query_text
from cgap.base.errors import CgapError
from cgap.base.sql import Row, rows_of
from cgap.derive.items import Job
from cgap.reports import viewer
from cgap.server.pages import render
from cgap.server.record import GameRecord
from cgap.store.loading import load


@dataclass(frozen=True)
class PlayedGame:
    """A game of `cgap.play`, as it is stored."""

    record: GameRecord
    # Its row of `games`.
    row: Row
    # The person's `n_plays`, `n_predicted`, `n_failed`, `gap` and `plays`; None if they played no
    # card. The second is over this game and the earlier ones of the same call.
    own: Row | None
    own_so_far: Row | None

    @property
    def game_id(self) -> int:
        return int(self.row["game_id"])

    @property
    def gap(self) -> float | None:
        return self.own["gap"] if self.own else None

    def __str__(self) -> str:
        return render("result.txt", played=self).strip()

    def page(self, *, is_latest: bool) -> str:
        """The viewer, under the gap. The latest game's page has the buttons that go on."""
        game = self.record.to_game()
        shown = viewer.ShownGame(game, self.row, str(self.row["public_id"]), game.players, {})
        lead = Markup(render("result.html", played=self, is_latest=is_latest))
        return viewer.render_game(shown, lead=lead)


def store_game(
    record: GameRecord, earlier: Sequence[GameRecord], dataset: str, store: Path
) -> PlayedGame:
    """Storing a game again changes nothing."""
    with writing(store) as writer:
        summary = load(writer, dataset, [Job(lambda: [record.to_game()], 1)])
    for reject in summary.rejects:
        raise CgapError(f"the game could not be stored: {reject.reason}")
    ids = [one.id for one in (*earlier, record)]
    with open_database(store) as connection:
        row = find_game(connection, record.id, [dataset])
        gaps = rows_of(connection, query_text("own_plays"), dataset, ids)
    by_game = {gap["source_id"]: gap for gap in gaps}
    return PlayedGame(record, row, by_game.get(record.id), by_game.get(None))

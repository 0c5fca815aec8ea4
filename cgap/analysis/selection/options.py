"""What a command's arguments ask to be measured."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from cgap.base.definitions import GAME_GRAIN, GRAIN
from cgap.base.errors import CgapError
from cgap.base.measures import PLAY, Measure, measure_named
from cgap.base.paths import StrPath, store_path
from cgap.base.study_file import Study, StudyTable, read_study
from cgap.base.words import listed
from cgap.store.hosted import check_played, with_hosted_tables


@dataclass(frozen=True)
class Selection:
    measure_name: str = PLAY.name
    # SQL conditions, all of which must hold.
    where: Sequence[str] = ()
    # Added tables beyond the study's, and what they are matched on.
    join: Sequence[str] = ()
    on: Sequence[str] = ()
    pool: bool = False
    # The column that says who is who, in place of the names in the logs.
    person: str | None = None
    study: Study | None = None
    # Only these, if any are given.
    datasets: Sequence[str] = ()
    # The columns, conditions and formulas that will be applied to the rows. Numbering everyone's
    # games takes time, so outside a study `game_number` is there only if something names it.
    uses: Sequence[str] = ()
    # `where` as a page may show it, if that differs.
    shown_where: Sequence[str] = ()

    def __post_init__(self) -> None:
        measure_named(self.measure_name)
        if self.on and not self.join:
            raise CgapError("--on goes with --join")

    @property
    def measure(self) -> Measure:
        return measure_named(self.measure_name)

    @property
    def kept_apart(self) -> tuple[str, ...]:
        return () if self.pool else GAME_GRAIN if self.measure.is_per_game else GRAIN

    @property
    def tables(self) -> list[StudyTable]:
        tables = {table.name: table for table in (self.study.tables if self.study else ())}
        for name in map(str.lower, self.join):
            tables.setdefault(name, StudyTable(name))
        return list(tables.values())

    @property
    def exclusions(self) -> Mapping[str, str]:
        return self.study.exclusions if self.study else {}

    @property
    def by(self) -> Sequence[str]:
        return self.study.by if self.study else ()

    @property
    def levels(self) -> Mapping[str, Sequence[str]]:
        return self.study.levels if self.study else {}

    @property
    def numbers_games(self) -> bool:
        texts = (*self.where, *self.on, *self.uses)
        return bool(self.study or self.person) or any("game_number" in t.lower() for t in texts)


def selection_from(
    *,
    measure: str = PLAY.name,
    where: str | Sequence[str] | None = None,
    join: str | Sequence[str] | None = None,
    on: str | Sequence[str] | None = None,
    person: str | None = None,
    study: StrPath | Study | None = None,
    pool: bool = False,
    datasets: Sequence[str] = (),
    uses: Sequence[str | None] = (),
    store: StrPath | None = None,
) -> Selection:
    """From a command's arguments. `person` replaces the study file's, and `datasets` narrow it."""
    if study is not None and not isinstance(study, Study):
        study = read_study(study)
    if study:
        study = with_hosted_tables(study, store_path(store), datasets)
        if others := [name for name in datasets if name not in study.datasets]:
            raise CgapError(f"{study.path} is about {', '.join(study.datasets)}, not {others[0]}")
        check_played(study, store_path(store))
        person, datasets = person or study.person, datasets or study.datasets
    return Selection(
        measure,
        listed(where),
        listed(join),
        listed(on),
        pool,
        person,
        study,
        datasets,
        [text for text in uses if text],
    )

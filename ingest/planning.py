"""Tell each file's format from its content, and share the files out as jobs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import msgspec

from cgap.base.errors import Unreadable
from cgap.base.workers import Mapper
from cgap.derive.items import Item, Job, Rejected
from cgap.ingest.containers.comments import skip_comments, uncommented
from cgap.ingest.containers.file import HEAD_BYTES, File
from cgap.ingest.formats import (
    ah2ac2,
    hanab_live,
    hanab_live_links,
    hanabidata,
    hle,
    jaxmarl,
    json_records,
    kaggle,
    openspiel,
    published,
)
from cgap.ingest.formats.reader import Reader

# The first that recognises a file reads it.
READERS = tuple(
    module.READER
    for module in (
        ah2ac2, jaxmarl, kaggle, hanab_live, hanabidata, published, openspiel, hle,
        hanab_live_links,
    )
)  # fmt: skip

Group = tuple[Reader, list[File]]


@dataclass
class Plan:
    groups: list[Group] = field(default_factory=list)
    rejects: list[Rejected] = field(default_factory=list)
    # Files that no reader recognises, and that are skipped without a reject.
    strays: list[str] = field(default_factory=list)
    # Whether a file looks like a cgap export that lacks `seal`, the key with its export id.
    has_export_without_ids: bool = False

    @property
    def n_bytes(self) -> int:
        return sum(file.size for _, files in self.groups for file in files)

    def jobs(self, on_workers: Mapper = map) -> Iterator[Job]:
        if self.rejects:
            yield Job(self.rejects.copy, 0)
        pending: list[Group] = []
        size = 0
        for reader, files in self._pieces(on_workers):
            if reader.split and pending and pending[-1][0] is reader:
                pending[-1][1].extend(files)
            else:
                pending.append((reader, list(files)))
            size += files[0].size if reader.split else sum(file.size for file in files)
            if size >= json_records.PIECE_BYTES * 0.9:
                yield Job(partial(read_groups, pending), size)
                pending, size = [], 0
        if pending:
            yield Job(partial(read_groups, pending), size)

    def _pieces(self, on_workers: Mapper) -> Iterator[Group]:
        for reader, files in self.groups:
            if reader.split and files[0].size > json_records.PIECE_BYTES:
                yield from ((reader, [piece]) for piece in reader.split(files[0], on_workers))
            else:
                yield reader, files


def plan(files: Iterable[File | Rejected]) -> Plan:
    result = Plan()
    shared: dict[tuple[Reader, str], list[File]] = defaultdict(list)
    for file in files:
        if isinstance(file, Rejected):
            result.rejects.append(file)
            continue
        head, file.peeked = file.head(), None
        reader = _reader_of(head) or _reader_of(head[skip_comments(head) :])
        if b'"person-' in head or b'"unnamedSeats"' in head:
            result.has_export_without_ids |= b'"seal"' not in head
        if reader and reader.group:
            shared[reader, reader.group(file)].append(file)
        elif reader:
            result.groups.append((reader, [file]))
        elif reason := _reject_reason(file, head):
            result.rejects.append(file.reject(reason))
        else:
            result.strays.append(file.name)
    result.groups += [(reader, group) for (reader, _), group in shared.items()]
    return result


def read_groups(groups: Sequence[Group]) -> Iterator[Item]:
    for reader, files in groups:
        try:
            yield from reader.read(files)
        except Unreadable as error:
            yield files[0].reject(error)


def _reader_of(head: bytes) -> Reader | None:
    return next((reader for reader in READERS if reader.recognises(head)), None)


def _reject_reason(file: File, head: bytes) -> str | None:
    """Why a file that no reader recognises is a reject; None if it should just be skipped."""
    head = uncommented(head)
    is_json = file.name.lower().removesuffix(".gz").endswith((".json", ".jsonl", ".jsonc"))
    if (is_json or file.is_named) and b"".join(head.split()) in (b"", b"[]", b"{}", b"null"):
        return "the export is empty"
    if is_json and json_records.has_comment(head):
        return json_records.COMMENTED
    if is_json and file.size <= HEAD_BYTES:
        try:
            msgspec.json.Decoder(msgspec.Raw).decode_lines(head)
        except (msgspec.DecodeError, RecursionError) as error:
            return f"it is cut off, or not JSON ({error})"
    if file.is_named:
        return f"its format is none of: {', '.join(reader.format_name for reader in READERS)}"
    return None

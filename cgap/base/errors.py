"""The errors that cgap raises on purpose."""


class CgapError(Exception):
    """Something the user can mend. The command line prints the message without a traceback."""

    @classmethod
    def needs_extra(cls, feature: str, extra: str) -> "CgapError":
        return cls(
            f"{feature} needs cgap[{extra}]: in cgap's folder, run `pip install '.[{extra}]'`"
        )


class Unreadable(CgapError):
    """A file or a game that cannot be translated. The message becomes a reject's reason."""

    def __init__(self, reason: str, turn: int | None = None) -> None:
        super().__init__(reason)
        self.turn = turn

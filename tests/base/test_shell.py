import shlex
import subprocess

import pytest

from cgap.base.shell import command
from cgap.base.sql import equal_to

WORDS = ["Study arm", "a = 'b'", "\"my arm\" != 'it''s'", "'$HOME' `id`", "'hi!'", "'\\'", "-x", ""]


def test_commands_read_as_a_person_would_type_them():
    sides = equal_to({"arm": "a"}), equal_to({"my arm": "b", "group": None})
    assert command("compare", *sides, on=["player=Participant ID"], where=["-x > 0"]) == (
        """cgap compare "arm = 'a'" "\\"my arm\\" = 'b' and \\"group\\" is null" """
        "--on 'player=Participant ID' --where='-x > 0'"
    )


@pytest.mark.parametrize("shell", ["sh", "bash -H -o history"])
def test_a_shell_gives_each_word_back(shell):
    script = f"cgap() {{ printf '%s\\n' \"$@\"; }}\n{command(*WORDS)}\n"
    printed = subprocess.run(shlex.split(shell), input=script, capture_output=True, text=True)
    assert printed.stdout.splitlines() == WORDS

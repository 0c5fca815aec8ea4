"""A small study whose program calls everyone "You", with a sheet that says who is who."""

import re

import pandas as pd
from helpers import write_lines
from naive import random_game

import cgap

PEOPLE = [f"Zaphod_{letter}" for letter in "ABCDEFGHIJKLMN"]
N_GAMES = 3
# Every name, address, place and time of the study holds one of these.
SECRETS = re.compile(r"zaphod|beeble|51\.4779|2031-|trillian", re.IGNORECASE)
STUDY = """
dataset = "pilot"  # Run by Trillian.
person = "participant"
by = ["arm"]
models = ["gap ~ arm + game_number + trust"]

[[tables]]
name = "sheet"

[[tables]]
name = "survey"
on = { participant = "PID" }
keep = "last"
order_by = "submitted"

[exclude]
inattentive = "survey.attention != 4"
"knew the hypothesis" = "participant = 'Zaphod_C'"
"works here" = "mail like '%@beeble.example'"

[host]
agents = ["trillian"]
"""


def build_study(folder):
    """Writes logs/, study.toml and store/ in the folder, and returns it."""
    sheet = []
    for place, name in enumerate(PEOPLE):
        for number in range(N_GAMES):
            game = random_game(N_GAMES * place + number, ("You", "bot"), slips=0.2) | {"id": None}
            write_lines([game], folder / f"logs/{name}-{number}.json")
            sheet.append((f"{name}-{number}", name, "ab"[place % 2]))
    store = folder / "store"
    cgap.ingest_logs(folder / "logs", "pilot", agents=["bot"], store=store)
    cgap.add(pd.DataFrame(sheet, columns=["source_id", "participant", "arm"]), "sheet", store=store)
    # The first person took the survey twice.
    answers = [
        {
            "PID": name,
            "submitted": pd.Timestamp(2031, 1, 28 - place),
            "mail": f"{name}@{'beeble' if place == 5 else 'home'}.example",
            "Latitude": 51.4779,
            "attention": 1 if place == 3 else 4,
            "trust": place * 5 % 7,
            "age": 20 + place,
        }
        for place, name in enumerate([*PEOPLE, PEOPLE[0]])
    ]
    cgap.add(pd.DataFrame(answers).astype({"PID": "category"}), "survey", store=store)
    (folder / "study.toml").write_text(STUDY)
    return folder

"""The standard datasets: where each comes from, and whom to credit."""

from dataclasses import dataclass
from itertools import permutations, product

RULE_AGENTS = ("simple", "iggi", "internal", "outer", "piers", "bergh", "flawed")
EGER_AGENTS = ("eger-outer", "eger-intentional", "eger-full")
LADDER_AGENTS = tuple(f"ladder-{rung}" for rung in range(5))
OFF_BELIEF_LEVELS = tuple(f"offbelief-{level}" for level in range(1, 6))

# Built to have a known gap, and so no evidence of how agents play.
CONTROLS = ("ladder",)
# Trained to have a gap that rises by level. They are not the paper's agents.
RETRAINED = ("offbelief",)
# The datasets that paper_check reads.
PAPER_DATASETS = (
    *("hanabidata", "rule-agents", "hanab-live", "eger-agents", "ah2ac2"),
    *(f"obl-{level}" for level in range(1, 6)),
)

_GITHUB_FILES = "https://raw.githubusercontent.com"
_PAPER = f"{_GITHUB_FILES}/dockmfgit/hanabi-convention-gap/0989d69d1b1c401c3df2ea65a9331252577a0345"
_JAXMARL = f"{_GITHUB_FILES}/FLAIROx/JaxMARL/c793d095618c6d3edfb5632802348f57b70a4b94"
_AH2AC2 = "https://huggingface.co/datasets/ah2ac2/datasets/resolve/main"
_JAXMARL_FILES = {
    "decks.json": "d968a395a3b339ed201c3d81199559d17710423cb1cdcec9ca9200c44fe3149f",
    "actions.json": "f144d55d9c7cd9ea8d5f693b63c879447053fd266e33e6f94956a25aa51519f9",
    "scores.txt": "5f497eb0f4f2bd5149a5bcb10445e4af43e9fa74ce35a3f9b95ea163f38d6cee",
}
# By URL, for the downloads of which an exact copy has been seen.
SHA256 = {f"{_JAXMARL}/tests/hanabi/{name}": digest for name, digest in _JAXMARL_FILES.items()}


@dataclass(frozen=True)
class Corpus:
    title: str
    description: str
    credit: str
    # What its agents do, for a reader who knows only their names.
    agents: str = ""
    # A downloaded corpus: its files, and what its seats are where the format does not say.
    urls: tuple[str, ...] = ()
    players: str | None = None
    # It has only games that went well, so its gap is not that of its players' games at large.
    is_selected: bool = False
    # Published records: the games and plays that the paper counts in them.
    paper_counts: tuple[int, int] | None = None
    # A simulated one: its ordered pairs, and the games for each.
    pairings: tuple[tuple[str, ...], ...] = ()
    n_games: int = 0


CORPORA = {
    "hanabidata": Corpus(
        "HanabiData",
        "People playing with three agents.",
        "HanabiData, by Eger, Martens and Alfaro Cordoba (2017). CC BY 4.0.",
        agents="eger-outer hints only to inform. eger-intentional hints so that its partner will "
        "make a certain move, and eger-full also reads hints in that way.",
        urls=(
            "https://github.com/yawgmoth/HanabiData/archive/"
            "a42e1b3dd920f389ca608fd1888c632d3e5865b7.tar.gz",
        ),
    ),
    "rule-agents": Corpus(
        "Rule agents (simulated)",
        "The paper's seven rule agents, in every ordered pair.",
        "Simulated. Agents after Walton-Rivers et al. (2017), Osawa (2015) and "
        "van den Bergh et al. (2017).",
        agents="simple, iggi, internal and outer play only cards that they are sure of. piers and "
        "bergh also take measured risks, and flawed plays recklessly and hints at random.",
        pairings=tuple(product(RULE_AGENTS, repeat=2)),
        n_games=100,
    ),
    "hanab-live": Corpus(
        "hanab.live",
        "The paper's pairs of people on hanab.live, as published play records.",
        "Fukushima, Xiong and Moradi Pari (2026). CC BY 4.0.",
        urls=tuple(
            f"{_PAPER}/data/processed/{name}.csv"
            for name in ("human_play_records", "joint_posteriors")
        ),
        paper_counts=(425, 9017),
    ),
    "ah2ac2": Corpus(
        "AH2AC2 (selected for high scores)",
        "People playing with people.",
        "AH2AC2, by Dizdarević et al. (2025). Reported as Apache-2.0.",
        urls=tuple(
            f"{_AH2AC2}/{n_players}_player_games_{part}.safetensors"
            for n_players in (2, 3)
            for part in ("train_1k", "val")
        ),
        players="human",
        is_selected=True,
    ),
    "jaxmarl": Corpus(
        "A learned agent (JaxMARL)",
        "A learned agent with itself, probably Off-Belief Learning level 1.",
        "JaxMARL's test games. Apache-2.0.",
        urls=tuple(f"{_JAXMARL}/tests/hanabi/{name}" for name in _JAXMARL_FILES),
        players="agent",
    ),
    "eger-agents": Corpus(
        "Eger's agents (simulated)",
        "HanabiData's three agents with each other, and Full without its reading of hints.",
        "Simulated. Agents after Eger, Martens and Alfaro Cordoba (2017).",
        pairings=(*product(EGER_AGENTS, repeat=2), ("eger-full-literal", "eger-full-literal")),
        n_games=200,
    ),
    "ladder": Corpus(
        "The ladder (simulated)",
        "One convention, trusted ever more; and a gambler whose partner ignores the cards.",
        "Simulated.",
        pairings=(*((name, name) for name in LADDER_AGENTS), ("flawed", "blind")),
        n_games=500,
    ),
    "offbelief": Corpus(
        "Off-Belief Learning, retrained (simulated)",
        "Five levels, each with itself; and level 1 with another seed and with each higher level.",
        "Simulated. Networks trained for cgap by the method of Hu et al. (2021), and not their "
        "released ones.",
        pairings=(
            *((name, name) for name in OFF_BELIEF_LEVELS),
            *(
                pair
                for partner in ("offbelief-1b", *OFF_BELIEF_LEVELS[1:])
                for pair in permutations(("offbelief-1", partner))
            ),
        ),
        n_games=400,
    ),
}

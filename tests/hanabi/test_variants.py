"""The variant list against the site's, and what is particular to each family."""

import json
import re
from collections import Counter
from itertools import cycle, product
from pathlib import Path

import pytest
from helpers import load, plays_of, tuples, value
from naive import COLOUR, DISCARD, FAMILIES, PLAY, RANK, START, Table, describe, random_game
from writers import compressed

import cgap
from cgap.base.errors import Unreadable
from cgap.hanabi.game import DOWN
from cgap.hanabi.scenes import scenes_of
from cgap.hanabi.variants import VariantRule, variant_named, variant_numbered
from cgap.ingest.containers.file import File
from cgap.ingest.formats.hanab_live import parse, parse_extracted
from cgap.ingest.formats.hanab_live_lists import extract
from tests.exports.test_export_game import why_not

UP_OR_DOWN = "Up or Down (5 Suits)"
FILE = File("game", Path("game"), 0)


def site_touches(variant, suit, colours, kind, hinted, index, rank):
    """The site's rules, from its own lists."""
    word = ("Colors", "Ranks")[kind == RANK]
    is_special = rank == variant.get("specialRank")
    if variant.get(f"{word[:-1].lower()}CluesTouchNothing"):
        return False
    if suit.get(f"allClue{word}") or suit.get(f"noClue{word}"):
        return bool(suit.get(f"allClue{word}"))
    if is_special and any(variant.get(f"specialRank{how}Clue{word}") for how in ("All", "No")):
        return bool(variant.get(f"specialRankAllClue{word}"))
    if kind == RANK:
        if is_special and variant.get("specialRankDeceptive"):
            return hinted == variant["clueRanks"][index % 4]
        spans = {"funnels": range(hinted + 1), "chimneys": range(hinted, 6)}
        spans["oddsAndEvens"] = range(hinted, 6, 2)
        return rank in next((span for flag, span in spans.items() if flag in variant), [hinted])
    of_rank = colours[-1] if rank == START else (colours * 5)[rank - 1]
    own = [of_rank] if suit.get("prism") else suit.get("clueColors", [suit["name"]])
    if variant.get("synesthesia") and not suit.get("noClueRanks"):
        own = [*own, of_rank]
    return colours[hinted] in own


def site_ranks(variant, suit, is_reversed):
    if "oneOfEach" in suit:
        return "12345" + "7" * ("upOrDown" in variant)
    decks = {"upOrDown": "122334457", "criticalRank": "111223345", "scarceOnes": "112233445"}
    usual = "1223344555" if is_reversed else "1112233445"
    return next((ranks for flag, ranks in decks.items() if flag in variant), usual)


def assert_agrees(listed, known_suits):
    ours = variant_named(listed["name"].upper())
    assert (ours.name, ours.site_id) == (listed["name"], listed["id"])
    assert [suit.name for suit in ours.suits] == listed["suits"]
    suits = [known_suits[name.removesuffix(" Reversed")] for name in listed["suits"]]
    are_reversed = [name.endswith(" Reversed") for name in listed["suits"]]
    assert [ways == DOWN for ways in ours.ways] == are_reversed
    assert ours.cards == [
        (index, int(rank))
        for index, suit in enumerate(suits)
        for rank in site_ranks(listed, suit, are_reversed[index])
    ]
    coloured = [s for s in suits if not s.keys() & {"allClueColors", "noClueColors", "prism"}]
    colours = list(dict.fromkeys(c for s in coloured for c in s.get("clueColors", [s["name"]])))
    assert list(ours.hint_colours) == listed.get("clueColors", colours)
    assert len(colours) <= 6
    assert list(ours.hint_ranks) == listed.get("clueRanks", [1, 2, 3, 4, 5])
    assert (VariantRule.HALF_TOKENS in ours.rules) == ("clueStarved" in listed)
    assert (VariantRule.ALTERNATING in ours.rules) == ("alternatingClues" in listed)
    hints = [(COLOUR, c) for c in range(len(ours.hint_colours))]
    for (kind, hinted), card in product(
        hints + [(RANK, r) for r in ours.hint_ranks], {*ours.cards}
    ):
        touches = ours.rank_touches if kind == RANK else ours.colour_touches
        expected = site_touches(listed, suits[card[0]], colours, kind, hinted, *card)
        assert touches(hinted, *card) == expected, (ours.name, kind, hinted, card)


def test_every_variant_of_the_site_agrees_with_its_list_or_is_refused_by_cause(corpora):
    folder = corpora / "samples/hanab-live/rules"
    suits = {suit["name"]: suit for suit in json.loads((folder / "suits.json").read_text())}
    causes = {"duck": "hides", "cowAndPig": "hides", "throwItInAHole": "hides", "sudoku": "Sudoku"}
    counts = Counter()
    for listed in json.loads((folder / "variants.json").read_text()):
        refusals = [cause for flag, cause in causes.items() if flag in listed]
        refusals += ["Orange swap" for suit in listed["suits"] if "Orange" in suit]
        counts[bool(refusals)] += 1
        if refusals:
            with pytest.raises(Unreadable, match=refusals[0]):
                variant_numbered(listed["id"])
        else:
            assert_agrees(listed, suits)
    assert counts == {False: 2082, True: 344}


@pytest.mark.parametrize("name", ["up_or_down", "up_or_down_critical"])
def test_real_games_of_up_or_down_end_as_on_the_site(corpora, name):
    game = json.loads((corpora / f"samples/hanab-live/exports/{name}.json").read_text())
    load([game])
    assert tuples("select is_completed, n_turns from games") == [(True, len(game["actions"]))]
    assert why_not(game) is None


@pytest.mark.parametrize("name", ["Duck", "Cow & Pig", "Throw It in a Hole"])
def test_a_variant_that_hides_information_is_rejected_for_that(name):
    game = random_game(1) | {"options": {"variant": f"{name} (5 Suits)"}}
    assert "the posterior does not apply" in load([game]).rejects[0].reason


def test_a_combination_that_the_site_lacks_loads_but_is_not_for_the_site():
    variant = variant_named("pink-fives &  black (3 suits)")
    assert (variant.name, variant.special_rank) == ("Pink-Fives & Black (3 Suits)", 5)
    assert [suit.name for suit in variant.suits] == ["Red", "Blue", "Black"]
    deck = [{"suitIndex": suit, "rank": rank} for suit, rank in variant.cards]
    game = scripted(UP_OR_DOWN, [], [(PLAY, 0)]) | {"deck": deck}
    game["options"]["variant"] = variant.name
    assert load([game]).loaded == 1
    assert "has no variant" in why_not(game)


def scripted(variant, top, actions):
    rest = Counter(FAMILIES[variant].cards) - Counter(top)
    return {
        "players": ["Ann", "Bob"],
        "options": {"variant": variant},
        "deck": [{"suitIndex": suit, "rank": rank} for suit, rank in (*top, *rest.elements())],
        "actions": [dict(zip(("type", "target", "value"), a, strict=False)) for a in actions],
    }


def test_a_stack_needs_only_two_of_its_1_its_5_and_its_start():
    top = [(0, START), (1, 1), (2, 5), (2, 4), (2, 3), (0, 1), (1, START), (2, 1), (2, START)]
    moves = [
        (DISCARD, 0),
        (DISCARD, 5),
        (PLAY, 1),
        (DISCARD, 6),
        (DISCARD, 2),
        (PLAY, 8),
        (PLAY, 3),
    ]
    load([scripted(UP_OR_DOWN, top, [*moves, (DISCARD, 7)])])
    assert tuples("select suit, rank, is_critical from discards order by turn") == [
        (0, START, False),
        (0, 1, True),
        (1, START, False),
        (2, 5, False),
        (2, 1, True),
    ]
    assert not value("select bool_or(is_loss) from plays")


def test_clue_starved_counts_half_tokens_and_no_hint_is_given_on_one():
    hints = [(RANK, 1, 3), (RANK, 0, 1)] * 4
    game = scripted("Clue Starved (5 Suits)", [], [*hints, (DISCARD, 0), (DISCARD, 5), (PLAY, 1)])
    early = scripted("Clue Starved (5 Suits)", [], [*hints, (DISCARD, 0), (RANK, 0, 1)])
    (reject,) = load([game, early]).rejects
    assert (reject.turn, "only a half" in reject.reason) == (9, True)
    moves = "select tokens, has_half_token from discards order by turn"
    assert tuples(moves) == [(0, False), (0, True)]
    assert tuples("select tokens, has_half_token from plays") == [(1, False)]
    assert "tokens 0.5" in cgap.explain(value("select game_id from games"), 9)


def test_hints_must_alternate_even_across_other_moves():
    game = scripted("Alternating Clues (4 Suits)", [], [(RANK, 1, 3), (PLAY, 5), (RANK, 1, 4)])
    (reject,) = load([game]).rejects
    assert (reject.turn, "must alternate" in reject.reason) == (2, True)


def test_a_blind_hint_must_still_be_one_of_the_variants():
    (reject,) = load([scripted("Totally Blind (3 Suits)", [], [(COLOUR, 1, 3)])]).rejects
    assert "does not have" in reject.reason


@pytest.mark.parametrize("rank", [6, START, 8])
def test_the_fast_path_reads_a_start_card_as_the_parser_does(rank):
    game = random_game(1, options={"variant": UP_OR_DOWN})
    text = json.dumps(game).replace('"rank": 7', f'"rank": {rank}').encode()
    fast, strict = (
        parse_extracted(FILE, "", *extract(text, [0], [len(text)])),
        parse(FILE, "", text),
    )
    assert fast == strict if rank == START else fast is None and "impossible deck" in strict.reason


def test_every_family_comes_back_from_its_link_and_its_export():
    games = [random_game(seed, options={"variant": name}) for seed, name in enumerate(FAMILIES)]
    games = [game | {"actions": game["actions"][:20]} for game in games]
    load(games, "first")
    numbers = [variant_named(name).site_id for name in FAMILIES]
    Path("links.txt").write_text("\n".join(map(compressed, games, numbers, cycle([None, ""]))))
    cgap.export("games", "games.json")
    cgap.ingest_logs("links.txt", "linked")
    cgap.ingest_logs("games.json", "exported")
    assert plays_of("first") == plays_of("linked") == plays_of("exported")
    sizes = dict(tuples("select variant, n_suits(variant) from games where dataset = 'linked'"))
    assert sizes == {name: variant.n_suits for name, variant in FAMILIES.items()}


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.slow
def test_the_story_of_each_family_is_the_twins(name):
    game = random_game(5, options={"variant": name}, slips=0.02)
    moves = {row["turn"]: row for rows in describe(game)[0].values() for row in rows}
    table, scenes = Table(game), scenes_of(parse(FILE, "", json.dumps(game).encode()))
    for scene, action in zip(scenes[:-1], game["actions"], strict=True):
        move, judgement = moves[scene.turn], scene.judgement
        risk = move.get("p_loss", move.get("p_critical", move.get("p_focus_unplayable")))
        assert (judgement and float(judgement.risk)) == risk
        assert [top and top.rank for top in scene.stacks] == [[None, *p][-1] for p in table.piles]
        assert (scene.tokens, scene.discards) == (table.tokens, sorted(table.discards))
        table.apply(action)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        (UP_OR_DOWN, "(plays|discards) [a-z]+ S"),
        ("Dual-Color (5 Suits)", "hints red.*tangerine"),
        ("Odds and Evens (4 Suits)", "hints odd"),
    ],
)
def test_the_viewer_speaks_each_familys_words(name, words):
    load([random_game(5, options={"variant": name}, slips=0.02)])
    assert re.search(words, cgap.view_game(5)[0].read_text(encoding="utf-8"), re.DOTALL)

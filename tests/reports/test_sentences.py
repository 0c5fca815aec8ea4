"""Each kind of sentence, on rows where it must appear and on rows where it must not.

A case is the words, what writes them, and the two inputs. The verdicts on a shared gap are in
tests/analysis/test_shared_gap.py.
"""

import re
from dataclasses import replace
from fractions import Fraction

import pytest
from helpers import load, rows
from naive import random_game

import cgap
from cgap.analysis.card import fallback_warnings
from cgap.analysis.corpora import CORPORA
from cgap.analysis.planning import PlannedStudy, plan_in_words
from cgap.analysis.prediction import ranking, weakness
from cgap.base.measures import PLAY
from cgap.commands.explain import _find
from cgap.hanabi.scenes import Candidate, Judgement, scenes_of
from cgap.reports import card
from cgap.reports.contents import appendix, crossplay, findings, headline, main, proxy, studies
from cgap.reports.contents.columns import CUE_COLUMNS, GAP_COLUMNS
from cgap.reports.figure import FilledFigure
from cgap.reports.lines import Line
from cgap.reports.names import Names
from cgap.reports.pages import environment
from cgap.reports.report import Report, Scope
from cgap.store.loading import fallback_note

GROUP = {
    "dataset": "d", "n_players": 2, "variant": "No Variant", "hand_size": 5, "setting": "ai-ai",
    "actor_kind": "agent", "actor": "me", "unit": "decks", "n_games": 100, "n_plays": 900,
}  # fmt: skip
PEOPLE = {"actor_kind": "human", "actor": "human", "setting": "human-human"}

FALLBACKS = {"actor": "me", "share": 0.1, "n_fallbacks": 4, "n_left_out": 4}


def around(name, middle, reach, prefix=""):
    ends = (None, None) if reach is None else (middle - reach, middle + reach)
    return {name: middle, f"{prefix}ci_low": ends[0], f"{prefix}ci_high": ends[1]}


def gap(middle, reach=0.02, **more):
    return GROUP | around("gap", middle, reach) | more


def team(company="itself", score=20, own=0.2, theirs=0.1, reach=0.02, score_reach=0.5, **more):
    return (
        gap(own, reach)
        | around("mean_score", score, score_reach, "score_")
        | around("partners_gap", theirs, reach, "partners_")
        | {"company": company, "is_own": True, "strikeout_rate": 0.05, "n_truncated": 0}
        | {"mean_score_lenient": score, "ceiling_share": 0.9}
        | more
    )


def rival(score, **more):
    return team(score=score, is_own=False, **more)


def numbers(*teams, **more):
    found = dict.fromkeys([*card.FIGURES, "with_proxy", "published", "warnings"], ())
    for company in ("people", "itself", "others"):
        found[f"with_{company}"] = [row for row in teams if row["company"] == company]
    return found | {
        "actor": "me", "dataset": "d", "panel": "p", "reference_panel": "p", "fallback_notes": [],
        "shared_gap": None, "trust_in_prediction": None, "queries": {},
    } | more  # fmt: skip


def predicted(*teams, strikeouts=0.2, weak=(), reach=0.05, **more):
    row = team(score=12, own=0.319, reach=reach, score_reach=11, is_predicted=True, **more)
    return numbers(
        *(teams or [team()]),
        prediction=[row | around("loss_rate", 0.15, 0.13, "loss_")],
        with_proxy=[team(score=12, strikeout_rate=strikeouts)],
        trust_in_prediction={"is_weak": bool(weak), "warnings": weak, "n_agents_validated": 3},
        warnings=weak,
    )


def with_strangers(*teams):
    judged = {"verdict": "unclear", "partners": []}
    return numbers(*teams, shared_gap=judged, with_trained=[team(partner="me")])


def prediction_headings(change):
    found = predicted(partner="me", **change)
    found["queries"]["prediction"] = ""
    return " ".join(line.heading for line in card._laid_out(found, "prediction").lines)


def encoding(names):
    scores = {"declared_score": 3, "better_score": 20, "n_games": 9}
    return card.encoding_warning(dict(zip(("declared", "better"), names, strict=True)) | scores)


def verdict(found):
    """Of one row, several, or a card's numbers. ^ marks the start."""
    found = [found] if "company" in found else found
    return "^" + " ".join(card.verdict(numbers(*found) if isinstance(found, list) else found))


def notices(found):
    return " ".join(card.notices(found))


def card_page(found):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(card, "_figures", lambda _: ())
        return card.render_card(found, None)


NO_PLAYS = {"gap": None, "ci_low": None, "ci_high": None, "ceiling_share": None}
UNFINISHED = dict.fromkeys(("mean_score", "score_ci_low", "score_ci_high", "strikeout_rate")) | {
    "n_games": 0, "n_truncated": 9,
}  # fmt: skip
LOSING, THREE, WEAK = {"strikeout_rate": 0.56}, {"n_players": 3}, ["The prediction is weak."]
PAPER = [{"published": 0.262, "setting": "human-human"}]
# fmt: off
CARD = [
    ("it scores 20.0 and strikes out in 5% of games", verdict, team(), team(**UNFINISHED)),
    ("in over 99% of", verdict, team(strikeout_rate=0.998), team(strikeout_rate=1)),
    ("in under 1% of", verdict, team(strikeout_rate=0.002), team(strikeout_rate=0)),
    ("finished no game", verdict, team(**UNFINISHED), team()),
    ("It reads more from its own hints", verdict, team(), team(own=0.01)),
    ("reads more", verdict, team(), team(**LOSING)),
    ("reads more", verdict, team(), team(score=2)),
    ("Its partners read more from its hints", verdict, team("people"), team("people", **LOSING)),
    ("go badly", verdict, team(**LOSING), team(own=0.01, **LOSING)),
    ("and its partners' plays one of +10.0", verdict,
     team("others", **LOSING), team("others", theirs=0.01, **LOSING)),
    ("slightly more", verdict, team(own=0.008, reach=0.007), team(own=0.025, reach=0.01)),
    ("It reads more", verdict, numbers(team()), with_strangers(team())),
    ("It reads more", verdict, with_strangers(team(), team(**THREE)), with_strangers(team())),
    ("fail more often", verdict, team(own=-0.1), team(own=-0.01)),
    ("do not clearly beat", verdict, team(own=0.01), team(own=0.03)),
    ("too few games for an interval", verdict, team(reach=None), team()),
    ("all known to be safe", verdict, team(own=0, reach=0, ceiling_share=None), team(own=0)),
    ("a gap of", verdict, team(), team(**NO_PLAYS)),
    ("clearly ahead of 1 of the 1", verdict, [team(), rival(19)], [team(), rival(19.5)]),
    ("ahead of 1 and behind 1 of the 3", verdict,
     [team(), rival(9), rival(19.9), rival(24)], [team(), rival(9), rival(19), rival(24)]),
    ("within noise of each", verdict, [team(), rival(20.5)], [team(), rival(21)]),
    ("ahead of", verdict, [team(), rival(9)], [team(score_reach=None), rival(9)]),
    ("ahead of", verdict, [team(), rival(9)], [team(n_truncated=30), rival(9)]),
    ("ahead of", verdict, [team(), rival(9)], [team(), rival(9, **THREE)]),
    ("ahead of", verdict, [team(score=24), rival(22)],
     [team(score=24, score_ci_low=20, score_ci_high=25), rival(22)]),
    ("ahead of", verdict, numbers(team("others"), rival(9, company="others")),
     numbers(team("others"), rival(9, company="others"), panel=None)),
    ("With each other they score", verdict, team(**PEOPLE), team()),
    ("They read more from each other's hints", verdict, team(**PEOPLE), team()),
    ("With itself, 2 players, it", verdict, [team(), team(**THREE)], team()),
    ("With itself, 3 players, it", verdict, [team(), team(**THREE)], team()),
    ("1 more row", verdict, *([team(n_players=n) for n in range(2, end)] for end in (6, 5))),
    ("no validated proxy", verdict, team(**THREE), [team(), team(**THREE)]),
    ("no prediction for people", verdict, team(), predicted()),
    ("no prediction for people", verdict, team(), team("people")),
    ("no prediction for people", verdict, team(), team(**PEOPLE)),
    ("^With human-proxy", verdict, predicted(), predicted(weak=WEAK)),
    ("^With human-proxy", verdict, predicted(), predicted(strikeouts=0.56)),
    ("^With human-proxy", verdict, predicted(), predicted(reach=None)),
    ("^With people in pilot", verdict,
     predicted(team(), team("people", dataset="pilot")), predicted()),
    ("predicted to reach a gap of +31.9", verdict, predicted(), predicted(strikeouts=0.56)),
    ("anywhere from 1.0 to 23.0", verdict, predicted(), predicted(weak=WEAK)),
    ("56% of games. The proxy's gap there is +31.9 points, but in games that go badly", verdict,
     predicted(strikeouts=0.56), predicted()),
    ("but in games", verdict, predicted(strikeouts=1), predicted(strikeouts=1, gap=-0.03)),
    ("Predicted: 56% strike-outs", prediction_headings, {"strikeouts": 0.56}, {}),
    ("one more column", encoding, ("hle", "jaxmarl"), ("jaxmarl", "hle")),
    ("one column fewer", encoding, ("jaxmarl", "hle"), ("hle", "jaxmarl")),
    ("prediction is weak", verdict, predicted(weak=WEAK), predicted()),
    ("too few games for a prediction", verdict, predicted(reach=None), predicted()),
    ("never played a card", verdict, predicted(**NO_PLAYS), predicted()),
    ("is weak", notices, numbers(warnings=WEAK), predicted(weak=WEAK)),
    ("9 of 109 games did not finish", notices, numbers(team(n_truncated=9)), numbers(team())),
    ("are left out of its gaps", fallback_note, FALLBACKS, FALLBACKS | {"n_left_out": 0}),
    ("they still count", fallback_note, FALLBACKS | {"n_left_out": 0}, FALLBACKS),
    ("are fallbacks", notices, numbers(fallback_notes=[fallback_note(FALLBACKS)]), numbers()),
    ("say little about it", lambda share: str(fallback_warnings([{"actor": "me", "share": share}])),
     0.6, 0.1),
    ("none finished", card_page, numbers(team(**UNFINISHED)), numbers(team())),
    ("no plays", card_page, numbers(team(**NO_PLAYS)), predicted()),
    ("no risks", card_page, numbers(team(ceiling_share=None)), predicted()),
    ("The predicted row", card_page, predicted(), numbers(team())),
    ("on shared decks", card_page, numbers(team()), numbers(team(), panel=None)),
    ("It had its own partners", card_page,
     numbers(team(), panel=None), numbers(team(**PEOPLE), panel=None)),
    ("only a scale", card_page, numbers(team(**PEOPLE), panel=None), numbers(team(), panel=None)),
    ("The paper prints +26.2 for people with people on hanab.live", card_page,
     numbers(team("people"), published=PAPER), numbers(team(), published=PAPER)),
]
# fmt: on


def ranked(sides, measure="gap"):
    """The side with the larger measure, the other, and whether that difference is clear."""
    higher, lower, is_clear = sides
    named = ({"name": name, "is_weak": False} | row for name, row in (("A", higher), ("B", lower)))
    first, sentence = ranking(*named, measure, is_clear)
    assert sentence.startswith(f"{first['name']} ranks above" if first else "Neither")
    return sentence


def weak(found):
    share, loss_rate = found
    return str(weakness("me", share, {"loss_rate": loss_rate, "highest_real": 0.34}, 0.13))


def compared(*changes):
    row = gap(0) | around("difference", 0.05, 0.02) | {"a": "A", "b": "B", "p_value": 0.01}
    found = [row | {"compared_in": f"group {n}"} | change for n, change in enumerate(changes)]
    return FilledFigure(studies.difference(PLAY), "", found).title


def crossplay_loss(most):
    return crossplay._finding({"n_agents": 3, "self_play": 23.7, "ci_low": -5, "ci_high": most})


def planned(change):
    terms = {"power": 0.8, "is_within": True, "team_size": 1, "several": True} | change
    study, answer = PlannedStudy(5, 1, terms["is_within"]), terms | {"n_people": 40}
    return " ".join(plan_in_words(study, answer, terms["team_size"], terms["several"]))


GOOD, WORSE, THROWS = team(score=12), team(score=9), team(score=0, score_reach=0, strikeout_rate=1)
NO_TEST = {"p_value": None, "ci_low": None, "ci_high": None}
# fmt: off
COMMANDS = [
    ("A ranks above B by predicted gap", ranked, (GOOD, WORSE, True), (GOOD, WORSE, False)),
    ("A ranks above", ranked, (GOOD, GOOD, True), (THROWS, GOOD, True)),
    ("A ranks above", ranked, (team(score=4, **LOSING), THROWS, True), (THROWS, THROWS, True)),
    ("B ranks above A by its score", ranked, (THROWS, GOOD, True), (WORSE, GOOD, True)),
    ("A ranks above B by its score", ranked, (GOOD, THROWS, False), (GOOD, THROWS, True)),
    ("by predicted score", lambda sides: ranked(sides, "score"),
     (team(score=20), THROWS, True), (GOOD, THROWS, False)),
    ("but B scores more", ranked, (WORSE, GOOD, True), (team(score=11.8), GOOD, True)),
    ("in games that go badly", ranked, (THROWS, THROWS, True), (GOOD, GOOD, True)),
    ("within the error", ranked, (GOOD, GOOD, False), (GOOD, GOOD, True)),
    ("its prediction is weak", ranked, (GOOD | {"is_weak": True}, GOOD, True), (GOOD, GOOD, True)),
    ("its own games with the proxy go badly", ranked,
     (team(score=4, **LOSING), THROWS, True), (GOOD, THROWS, True)),
    ("up to the whole score", crossplay_loss, 25, 9),
    ("up to 9.0 points", crossplay_loss, 9, 25),
    ("unlike those in its data", weak, (0.3, 0.2), (0.05, 0.2)),
    ("60% of the proxy's plays fail", weak, (0.05, 0.6), (0.05, 0.4)),
    ("more than chance explains", compared, {}, {"p_value": 0.2}),
    ("within chance", compared, {"p_value": 0.2}, {"p_value": None}),
    ("too few for an interval", compared, NO_TEST, {"p_value": None}),
    ("with no interval", compared,
     NO_TEST | {"note": "no interval: the source does not identify the decks"},
     NO_TEST | {"note": "no interval: too few decks"}),
    ("who is who", compared, NO_TEST | {"note": "cgap cannot tell who is who"}, NO_TEST),
    ("lies between", compared, {"bound_low": -0.1, "bound_high": 0.1}, {}),
    ("(group 0)", lambda n: compared(*[{}] * n), 2, 1),
    ("80% of the time, if each plays 1 game in", planned, {}, {"power": 0.97}),
    ("over 99% of the time", planned, {"power": 1}, {}),
    ("in fixed teams of 2", planned, {"team_size": 2}, {}),
    ("half are in each arm", planned, {"is_within": False}, {}),
    ("the least that you need", planned, {"several": False}, {}),
    ("the least that you need", planned,
     {"several": False}, {"several": False, "is_within": False}),
]
# fmt: on


def titled(writer, columns=GAP_COLUMNS):
    def title(found):
        return writer([Line("", row["actor"], row) for row in found], columns)

    return title


def pair(first, second, reach=0.02):
    return [gap(first, reach, actor="a"), gap(second, reach, actor="b")]


def by_hints(*gaps):
    return [gap(middle, hint_count=str(n)) for n, middle in enumerate(gaps)]


def by_cue(focus, earlier):
    parts = {"focus": focus, "touched_earlier": earlier}
    return [GROUP | around("gap_share", x, 0.01) | {"cue": cue} for cue, x in parts.items()]


def signals(*middles):
    return [
        gap(0, actor=f"s{n}", partners_gap=0.1) | around("signal", middle, 0.02, "signal_")
        for n, middle in enumerate(middles)
    ]


def bins(*sizes):
    return [
        GROUP | {"p_bin": n / 2, "mean_p": n / 2, "loss_rate": n / 10, "n_plays": size}
        for n, size in enumerate(sizes)
    ]


def three_agents(change):
    """The one with the largest gap has the fewest plays."""
    found = [*pair(0.1, 0.2), gap(change.get("gap", 0.3), actor="rare", n_plays=5)]
    return FilledFigure(replace(main.WHO[1], most_drawn=change["most_drawn"]), "", found)


def caption(item):
    item = item if isinstance(item, FilledFigure) else FilledFigure(main.WHO[1], "", item)
    item.svg = "drawn"
    return str(environment().get_template("figure.html").module.how(item))


def forecasts(predictor):
    row = gap(0.2, None, partner="a", predictor=predictor)
    return caption(FilledFigure(proxy.FIGURES[0], "", [row]) if predictor else [row])


def left_out(guesses):
    """The control, whose true gap is 0, is no agent that people met."""
    clone, signal = guesses
    found = [("clone", clone, 0.2), ("clone", 0.1, 0), ("hint signal", signal, 0.2)]
    lines = [
        Line("", name, {"is_predicted": name == "clone", "gap": guess, "actual": actual})
        for name, guess, actual in found
    ]
    return proxy.FIGURES[0].title(lines, ())


def known_gaps(errors):
    lines = [Line("", "", {"predicted": 0.2 + error, "actual": 0.2}) for error in errors]
    return proxy.FIGURES[1].title(lines, ())


def report_page(change):
    counts = {
        "dataset": "d", "n_games": 9, "n_counted": 9, "n_truncated": 0, "n_screened": 0,
        "n_partly_screened": 0, "n_rejects": 0, "may_be_biased": False, "is_simulated": False,
        "is_mixed": False,
    } | change  # fmt: skip
    built = change.get("built", [])
    scope = Scope(change.get("is_chosen", not built), **change.get("scope", {}))
    report = Report([counts], ["d", *built], built, scope)
    if not change.get("is_empty"):
        first = FilledFigure(headline.headline(Names(), {}, False), "", [gap(0.2)])
        first.svg = first.wide_svg = "drawn"
        report.lead_with([first], None)
    if verdicts := change.get("verdicts"):
        found = [{"dataset": "d", "verdict": name, "n": n} for name, n in verdicts.items()]
        report.appendix["Checked"] = [FilledFigure(appendix.PAPER[0], "", found)]
    report._dominated = change.get("dominated", [])
    return report.render("", [])


spread = titled(findings.spread("The gap"))
answer = titled(lambda lines, _: headline.answer(lines, selected=["best"]))
BEST_GAMES = gap(0.357, dataset="best", **PEOPLE)
arms, hint_count = titled(findings.arms("The gap")), titled(findings.hint_count)
cue, uptake = titled(findings.cue, CUE_COLUMNS), titled(findings.uptake, main.SIGNALS[0].columns)
scores = titled(findings.spread("The score"), main.SCORES[0].columns)
DOMINATED = GROUP | {"n_people": 9, "top_two_share": 0.6, "gap_without_top_two": 0.1}
# fmt: off
REPORT = [
    ("runs from +10.0 points for a to +20.0 for b", spread, pair(0.1, 0.2), pair(0.1, 0.1)),
    ("their intervals overlap", spread, pair(0.267, 0.272), pair(0.1, 0.2)),
    ("their intervals overlap", spread, pair(0.267, 0.272), pair(0.267, 0.272, None)),
    ("throughout", spread, pair(0.1, 0.1), [gap(0.1)]),
    ("not defined", spread, [gap(None, None)], [gap(0)]),
    ("(3 players)", spread, [gap(0.1, **THREE)], [gap(0.1)]),
    ("of finished games", scores, [team(n_truncated=2)], [team()]),
    ("fail less often", answer, [gap(0.1)], [gap(0.1, 0.2)]),
    ("fail more often", answer, [gap(-0.1)], [gap(-0.01)]),
    ("about as often", answer, [gap(0.005)], [gap(0.15, 0.2)]),
    ("may be chance", answer, [gap(0.15, 0.2)], [gap(0.15)]),
    ("too few for an interval", answer, [gap(0.1, None)], [gap(0.1)]),
    ("between +10.0 and +20.0", answer, pair(0.1, 0.2), [gap(0.1), gap(0.2, **PEOPLE)]),
    ("+35.7", answer, [BEST_GAMES | {"dataset": "d"}, gap(0.1)], [BEST_GAMES, gap(0.1)]),
    ("in high-scoring games", answer, [BEST_GAMES], [BEST_GAMES, gap(0.1)]),
    ("+20.0 points (+18.0 to +22.0) for people with people, and +10.0 (+8.0", answer,
     [gap(0.1), gap(0.2, **PEOPLE)], [gap(0.1), gap(0.2, None, **PEOPLE)]),
    ("from +0.007 points", spread, pair(0.00007, 0.0002, 0.00001),
     [gap(0.00007, 0.00001, actor="a"), gap(0.169, actor="b")]),
    ("leaves out games that went badly", report_page,
     {"built": ["ah2ac2"]}, {"built": ["jaxmarl"]}),
    ("cannot be compared with the paper", report_page,
     {"built": ["ah2ac2"]}, {"built": ["ah2ac2"], "is_chosen": True}),
    ("not measured here: HanabiData", report_page,
     {"built": ["ladder"]}, {"built": ["hanabidata"]}),
    ("Not loaded", report_page, {"built": ["ladder"]}, {"built": list(CORPORA)}),
    ("“The paper” is", report_page, {"built": ["ladder"]}, {}),
    ("No play has been measured", answer, [gap(0.2, published=0.2, n_plays=0)], [gap(0.2)]),
    ("is +10.0 points for a and +20.0 for b", arms, pair(0.1, 0.2), pair(0.1, 0.2) * 3),
    ("of people with people", arms, [gap(0.1, **PEOPLE)],
     [gap(0.1, **PEOPLE), gap(0.2, actor_kind="human")]),
    ("near 50% fail 10% of the time (4 plays)", titled(findings.calibration),
     bins(90, 4), bins(90)),
    ("largest on cards with one hint", hint_count, by_hints(0, 0.3, 0.1), by_hints(0, 0.3, 0.29)),
    ("largest", hint_count, by_hints(0, 0.3), by_hints(0.3)),
    ("clearly larger than with no hint, but not clearly larger than with more", hint_count,
     by_hints(0, 0.3, 0.29), by_hints(0.28, 0.3, 0.29)),
    ("not clearly larger", hint_count, by_hints(0.28, 0.3, 0.29), by_hints(0, 0.3, 0.1)),
    ("points in 2 datasets of agents", answer, pair(0.1, 0.2), [gap(0.1), gap(0.2, **PEOPLE)]),
    ("check 9 of the paper's numbers</a>: 7 match", report_page,
     {"verdicts": {"match": 7, "differs": 2, "no_data": 5}}, {"verdicts": {"no_data": 5}}),
    ("and none for an unknown one", report_page,
     {"verdicts": {"match": 7}}, {"verdicts": {"match": 7, "differs": 2}}),
    ("but in their own", report_page, {"built": ["ladder"]}, {"built": ["jaxmarl"]}),
    ("not positive", hint_count, by_hints(-0.2, -0.1), by_hints(-0.2, 0.1)),
    ("Of the +25.0 points of me, +20.0 are", cue, by_cue(0.2, 0.05), by_cue(0.3, -0.05)),
    ("offset each other", cue, by_cue(0.3, -0.05), by_cue(0.2, 0.05)),
    ("No kind of play", cue, by_cue(0.005, 0.002), by_cue(0.05, 0.002)),
    ("+20.0 points from s1", uptake, signals(0.1, 0.2), signals(0.3, 0.2)),
    ("No hint signal", uptake, signals(0.01, -0.2), signals(0.03, -0.2)),
    ("rare", lambda c: three_agents(c).title, {"most_drawn": 3}, {"most_drawn": 2}),
    ("of the largest groups", lambda c: three_agents(c).title,
     {"most_drawn": 2}, {"most_drawn": 2, "gap": 0.15}),
    ("2 of 3 rows", lambda c: caption(three_agents(c)), {"most_drawn": 2}, {"most_drawn": 3}),
    ("95%, over decks", caption, [gap(0.1)], [gap(0.1, None)]),
    ("fewer than three", caption, [gap(0.1, None)], [gap(0.1)]),
    ("fewer than three", forecasts, None, "clone"),
    ("by 2.0 points on average. The hint signal misses it by 5.0", left_out,
     (0.18, 0.25), (0.25, 0.18)),
    ("miss 2 known gaps by 3.0 points", known_gaps, (0.04, -0.02), (0.04, 0.04)),
    ("covers games cut short: 2 for me", caption, [gap(0.1, n_truncated=2)], [gap(0.1)]),
    ("No play counts here yet", report_page, {"is_empty": True}, {}),
    ("the gaps cover 2 games cut short", report_page, {"n_truncated": 2}, {}),
    ("the bot screen removed 2", report_page, {"n_screened": 2}, {}),
    ("removed a seat from 2", report_page, {"n_partly_screened": 2}, {}),
    ("Another 2 could not be read", report_page, {"n_rejects": 2}, {}),
    ("its figures may be biased", report_page,
     {"n_rejects": 2, "may_be_biased": True}, {"n_rejects": 2}),
    ("two of 9 people made 60.0%", report_page,
     {"dominated": [DOMINATED]}, {"dominated": [DOMINATED | {"gap_without_top_two": None}]}),
    ("an interval over its games holds only", report_page, {"scope": {"unidentified": ["?"]}}, {}),
    ("only those that meet", report_page, {"scope": {"splits_games": True}}, {}),
    ("People appear under aliases", report_page, {}, {"scope": {"shows_names": True}}),
]
# fmt: on


def rest_of_hand(sixths):
    """The chances of one unplayable card and two playable ones, which alone are a third each."""
    found = [
        Candidate(None, 1, Fraction(n, 6), Fraction(1, 3), place == 0)
        for place, n in enumerate(sixths)
    ]
    words = environment().get_template("words.txt").module
    return words.rest_of_hand(Judgement(0, 0, None, [], found, False))


EXPLAIN = [
    ("changes nothing", rest_of_hand, (2, 2, 2), (2, 1, 3)),
    ("its risk stays the same", rest_of_hand, (2, 1, 3), (1, 2, 3)),
    ("lower that", rest_of_hand, (1, 2, 3), (3, 2, 1)),
    ("raise that", rest_of_hand, (3, 2, 1), (2, 3, 1)),
]
CASES = [*CARD, *COMMANDS, *REPORT, *EXPLAIN]


@pytest.mark.parametrize(("words", "write", "true", "false"), CASES, ids=[c[0] for c in CASES])
def test_a_sentence_appears_only_where_it_is_true(words, write, true, false):
    assert words in write(true)
    assert words not in write(false)


def test_conventions_are_called_pooled_only_over_self_play_and_other_partners():
    assert card._is_pooled(GROUP, numbers(team(), team("others")))
    assert not card._is_pooled(GROUP, numbers(team(), team("others", **THREE)))


def test_a_summary_has_no_blank_cell():
    found = predicted(team(partners_gap=None), team("others"), strikeouts=0.56)
    cells = re.findall(r"<td[^>]*>(.*?)</td>", card_page(found))
    assert len(cells) == 3 * 8 and "56%" in cells[-8:]
    assert not {"", "–"} & set(cells) and not any(cell.startswith("<small") for cell in cells)


@pytest.mark.slow
def test_explain_tells_each_move_as_it_was():
    seeds = range(1066, 1072)
    load([random_game(seed, slips=0.1) for seed in seeds], players="agent")
    plays = rows("from plays natural join games where source_id = '1066' order by turn")
    assert {play["is_loss"] for play in plays} == {True, False}
    for play in {play["is_loss"]: play for play in plays}.values():
        text = str(cgap.explain(1066, play["turn"]))
        assert ("the play failed and cost a life" in text) == play["is_loss"]
        assert ("the play succeeded" in text) != play["is_loss"]
        assert "the play fails is" in text and "The focus is" not in text
    # The grid is unchanged just where each chance is the card's share of the unseen copies.
    words, kinds = environment().get_template("words.txt").module, set()
    games = (_find(str(seed), None, False, None).game for seed in seeds)
    scenes = (scene for game in games for scene in scenes_of(game))
    for judged in filter(None, (scene.judgement for scene in scenes)):
        n_unseen = sum(one.n_unseen for one in judged.candidates)
        is_same = all(one.chance == Fraction(one.n_unseen, n_unseen) for one in judged.candidates)
        assert ("changes nothing" in words.rest_of_hand(judged)) == is_same
        kinds.add((is_same, judged.risk == judged.risk_per_card))
    assert kinds == {(True, True), (False, True), (False, False)}


@pytest.mark.slow
@pytest.mark.parametrize(("variant", "perfect"), [("No Variant", 25), ("3 Suits", 15)])
def test_no_interval_leaves_the_possible_range(variant, perfect):
    slips = (0, 0, 0.3)
    load(
        [random_game(n, "ab", {"variant": variant}, x) for n, x in enumerate(slips)],
        players="agent",
    )
    for view in ("actor_by_company", "actor_by_partner", "cross_play", "team_results"):
        found = rows(f"select distinct score_ci_low, score_ci_high from {view}")
        assert found == [{"score_ci_low": 0, "score_ci_high": perfect}], view
    ends = "select min(ci_low) as low, max(ci_high) as high from"
    for view in ("score_summary", "score_by_team", "actor_summary where measure = 'score'"):
        assert rows(f"{ends} {view}") == [{"low": 0, "high": perfect}], view
    for view in ("hint_quality", "actor_loss", "hint_habits", "calibration", "team_results"):
        (found,) = rows(f"{ends} {view}")
        assert 0 <= found["low"] <= found["high"] <= 1, view
    assert rows("select min(score_ci_low) as low from predicted_with_people") == [{"low": 0}]


@pytest.mark.slow
def test_compare_names_only_the_groups_that_it_left_out():
    load([random_game(n, names) for n in range(3) for names in ("ab", "acd")], players="agent")
    (note,) = cgap.compare("a", "b").notes
    assert note.startswith("not compared, since only a has it: test, 3 players")
    assert cgap.compare("c", "d").notes == []

"""The sentences with which a card opens: what was measured, and what is predicted for people."""

from collections.abc import Iterator, Sequence

from cgap.analysis.card import COMPANIES
from cgap.analysis.naming import unusual
from cgap.analysis.outcomes import is_losing, outcome_in_words, scores_clearly_more
from cgap.analysis.shared_gap import SMALL_GAP
from cgap.base.attrition import needs_bounds
from cgap.base.margins import ROUNDING
from cgap.base.sql import Row
from cgap.base.words import count, listing
from cgap.hanabi.game import AGENT, HUMAN
from cgap.reports.contents.card import OWN_GAP, PARTNERS_GAP
from cgap.reports.contents.proxy import PREDICTED_GAP, PREDICTED_LOSS, PREDICTED_SCORE
from cgap.reports.lines import Column

_MOST_TABLES_TOLD = 3
_BUT_BADLY = "but in games that go badly"


def own_rows(numbers: Row, companies: Sequence[str] = COMPANIES) -> list[Row]:
    return [row for name in companies for row in numbers[f"with_{name}"] if row["is_own"]]


def is_about_people(numbers: Row) -> bool:
    """Unlabelled seats are spoken of as people are, since they need not be one player."""
    return any(row["actor_kind"] != AGENT for row in own_rows(numbers))


def table_name(row: Row, numbers: Row) -> list[str]:
    """The standard game for two needs a name only on a card that has another."""
    has_others = any(map(unusual, own_rows(numbers)))
    return unusual(row) or ["2 players"] * has_others


def company_name(row: Row, numbers: Row) -> str:
    """Such as "With itself, 3 players"."""
    if row["company"] == "itself":
        name = "With itself" if row["actor_kind"] == AGENT else "With each other"
    else:
        name = "With agents" if row["actor_kind"] == HUMAN else f"With {row['company']}"
    elsewhere = f" in {row['dataset']}" * (row["dataset"] != numbers["dataset"])
    return ", ".join([name + elsewhere, *table_name(row, numbers)])


def leads_with_prediction(numbers: Row) -> bool:
    """Only if it is sound, and there are no real games with people to go by."""
    predicted = _predicted(numbers)
    return bool(
        predicted
        and predicted["ci_low"] is not None
        and not numbers["trust_in_prediction"]["is_weak"]
        and not is_losing(numbers["with_proxy"][0])
        and not own_rows(numbers, ["people"])
    )


def _predicted(numbers: Row) -> Row | None:
    return next((row for row in numbers["prediction"] if row["is_own"]), None)


def forecast(numbers: Row) -> Iterator[str]:
    if predicted := _predicted(numbers):
        yield _prediction(predicted, numbers["with_proxy"][0], numbers["trust_in_prediction"])
    elif is_about_people(numbers) or own_rows(numbers, ["people"]):
        return
    elif all(row["n_players"] > 2 for row in own_rows(numbers)):
        yield "There is no validated proxy for people at tables of 3 or more."
    else:
        yield "There is no prediction for people, which takes a full run with human-proxy."


def _prediction(predicted: Row, played: Row, trust: Row) -> str:
    outcome = f"With human-proxy, a stand-in for people, it {outcome_in_words(played)}."
    if predicted["gap"] is None:
        return f"{outcome} The proxy never played a card, so it predicts no gap for people."
    reached = f"{outcome} The proxy's gap there is {PREDICTED_GAP.texts(predicted)[0]} points"
    if is_losing(played) and predicted["gap"] > ROUNDING:
        return " ".join([f"{reached}, {_BUT_BADLY}.", *trust["warnings"]])
    if is_losing(played) or trust["is_weak"]:
        return " ".join([f"{reached}.", *trust["warnings"]])
    if predicted["ci_low"] is None:
        return f"{reached}, from too few games for a prediction."
    return (
        f"{outcome} People are predicted to reach a gap of {PREDICTED_GAP.told(predicted)} points "
        f"with it, and to fail in {PREDICTED_LOSS.told(predicted)} of their plays. Their score "
        f"could be anywhere from {PREDICTED_SCORE.texts(predicted)[1]}. The ranges include the "
        f"proxy's error on {trust['n_agents_validated']} agents that it had not seen."
    )


def measured(numbers: Row, company: str) -> Iterator[str]:
    """A paragraph for each table at which it met this kind of partner, the most played first."""
    tables = sorted(own_rows(numbers, [company]), key=lambda r: -r["n_games"] - r["n_truncated"])
    for own in tables[:_MOST_TABLES_TOLD]:
        name = company_name(own, numbers)
        is_plural = own["actor_kind"] != AGENT
        lead = f"{name}{',' * (', ' in name)} {'they' if is_plural else 'it'}"
        if own["n_games"]:
            text = f"{lead} {outcome_in_words(own, is_plural)}.{_place(own, numbers)}"
        else:
            text = f"{lead} finished no game."
        if company == "others":
            text += _both_readings(own)
        elif company == "people":
            text += _reading(own, PARTNERS_GAP)
        elif not _is_told_already(own, numbers):
            text += _reading(own, OWN_GAP)
        yield text
    if n_more := len(tables[_MOST_TABLES_TOLD:]):
        yield f"The table below has {count(n_more, 'more row')} for such games."


def _place(own: Row, numbers: Row) -> str:
    """Among the reference agents that played on the same terms."""
    company = own["company"]
    rivals = [
        row
        for row in numbers[f"with_{company}"]
        if not row["is_own"]
        and row["score_ci_low"] is not None
        and unusual(row) == unusual(own)
        and (row["dataset"] == "hanabidata") == (company == "people")
        and (company != "others" or numbers["panel"] == numbers["reference_panel"])
    ]
    cut_short = own["n_truncated"] / (own["n_games"] + own["n_truncated"])
    if not rivals or own["score_ci_low"] is None or needs_bounds([cut_short, 0]):
        return ""
    n_rivals = {
        "ahead of": sum(scores_clearly_more(own, row) for row in rivals),
        "behind": sum(scores_clearly_more(row, own) for row in rivals),
    }
    whom = f"of the {count(len(rivals), 'reference agent')}"
    whom += " in HanabiData" * (company == "people")
    if places := [f"{place} {n}" for place, n in n_rivals.items() if n]:
        return f" That score is clearly {listing(places)} {whom}."
    return f" That score is within noise of each {whom}."


def _is_told_already(alone: Row, numbers: Row) -> bool:
    """The verdict on whether strangers share a gap gives it, if the agent took risks."""
    return bool(numbers["shared_gap"]) and not unusual(alone) and alone["ceiling_share"] is not None


def _is_undercut(row: Row, column: Column) -> bool:
    """A gap above zero that the outcome of its games speaks against."""
    gap, (low, _) = row[column.name], column.ends(row)
    return gap is not None and (gap if low is None else low) > ROUNDING and is_losing(row)


def _both_readings(row: Row) -> str:
    if not (_is_undercut(row, OWN_GAP) and _is_undercut(row, PARTNERS_GAP)):
        return _reading(row, OWN_GAP) + _reading(row, PARTNERS_GAP)
    its = "its" if row["actor_kind"] == AGENT else "their"
    return (
        f" {its.title()} plays have a gap of {OWN_GAP.told(row)} points, and {its} partners' "
        f"plays one of {PARTNERS_GAP.told(row)}, {_BUT_BADLY}."
    )


def _reading(row: Row, column: Column) -> str:
    gap, (low, high) = row[column.name], column.ends(row)
    if gap is None:
        return ""
    its = "its" if row["actor_kind"] == AGENT else "their"
    if column is PARTNERS_GAP:
        who, players, whose = f"{its.title()} partners read", f"{its.title()} partners'", its
    else:
        who, players = "It reads" if its == "its" else "They read", its.title()
        fellows = "its own" if its == "its" else "each other's"
        whose = fellows if row["company"] == "itself" else f"{its} partners'"
    if column is OWN_GAP and row["ceiling_share"] is None:
        return f" {players} plays were all known to be safe, which leaves no room for a gap."
    told = f"a gap of {column.told(row)} points"
    if _is_undercut(row, column):
        return f" {players} plays have {told}, {_BUT_BADLY}."
    if low is None:
        return f" {players} plays have {told}, from too few games for an interval."
    if low > ROUNDING:
        more = "slightly more" if high < SMALL_GAP else "more"
        return f" {who} {more} from {whose} hints than they say: {told}."
    if high < -ROUNDING:
        return f" {players} plays fail more often than {whose} hints predict: {told}."
    return f" {players} plays do not clearly beat what {whose} hints predict: {told}."

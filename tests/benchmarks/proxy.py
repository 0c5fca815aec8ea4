"""Fit human-proxy again, and measure how well clones predict partners that they never saw.

    proxy.py fit      rewrites the shipped weights
    proxy.py people   leaves each of HanabiData's agents out in turn
    proxy.py control  lets the shipped proxy play `blind`
    proxy.py agents   clones built-in agents, whose true gaps can be simulated

The last three rewrite their own rows of sql/proxy_validation.csv.
"""

import csv
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import cgap
from cgap.agents.clones.clone import PROXY_FILE, human_proxy
from cgap.agents.clones.decisions import Moves
from cgap.agents.imitation.fitting import Design, fit, prediction_scores
from cgap.agents.imitation.learning import learn
from cgap.agents.imitation.trials import by_partner, choose_temperature, outcome_of, play
from cgap.agents.names import PROXY
from cgap.agents.roster import find_player
from cgap.agents.schedule import Schedule
from cgap.analysis.cloning import SeatsToClone
from cgap.analysis.corpora import EGER_AGENTS
from cgap.analysis.opening import open_for_analysis
from cgap.base.paths import SQL
from cgap.base.sql import rows_of
from cgap.runs.simulation import simulate
from cgap.store.lake import Lake
from cgap.store.tables import column_types

RESULTS = SQL / "proxy_validation.csv"
CREDIT = (
    "Fitted to HanabiData (https://github.com/yawgmoth/HanabiData), by Eger, Martens and Alfaro "
    "Cordoba (2017). CC BY 4.0."
)
SEED, N_GAMES, N_CONTROLS = 0, 2000, 30_000
DESIGNS = {
    "plain": Design(has_styles=False, has_memory=False),
    "memory": Design(has_styles=False, has_memory=True),
    "styles": Design(has_styles=True, has_memory=False),
    "styles and memory": Design(has_styles=True, has_memory=True),
}
RISK_TAKERS = ("piers", "bergh", "flawed", "eger-full-standard", "ladder-2", "ladder-4")
SEEN = ("iggi", "eger-intentional", "ladder-2")
UNSEEN = (
    "simple", "internal", "outer", "piers", "bergh", "flawed", "eger-outer", "eger-full",
    "ladder-0", "ladder-4",
)  # fmt: skip


def ask(store, query):
    with open_for_analysis(store) as connection:
        return rows_of(connection, query)


def real_people(store):
    cgap.build(["hanabidata"], store=store)
    with open_for_analysis(store) as connection:
        return SeatsToClone("hanabidata", "human").examples(connection, Lake(store))


def choose_design(examples):
    """The name of the design that best repeats these games, and each design's clone and miss."""
    groups = by_partner(examples)
    tried = {
        name: choose_temperature(fit(examples, d, SEED), groups, SEED)
        for name, d in DESIGNS.items()
    }
    for name, (clone, miss) in tried.items():
        print(f"{' and '.join(groups)}: {name} at {clone.temperature} misses by {miss:.2f}")
    return min(tried, key=lambda name: tried[name][1]), tried


def fit_proxy(store):
    examples = real_people(store)
    chosen, tried = choose_design(examples)
    clone = learn(examples, DESIGNS[chosen], SEED)
    facts = {"dataset": "hanabidata", "actor": "human", "credit": CREDIT}
    misses = {"misses": {name: round(miss, 3) for name, (_, miss) in tried.items()}}
    replace(clone, provenance=facts | clone.provenance | misses).save(PROXY_FILE)
    print(human_proxy().provenance)


def self_play(store, agents):
    """Each agent's hint signal and scores with itself."""
    for agent in agents:
        cgap.simulate(agent, games=N_GAMES, seed=SEED, dataset="alone", store=store)
    query = """select actor, any_value(signal) as signal, avg(score) as score,
        avg(score_lenient) as score_lenient from (from seats where dataset = 'alone')
        join games using (game_id) join hint_signal using (actor) group by actor"""
    rows = ask(store, query.replace("hint_signal", "(from hint_signal where dataset = 'alone')"))
    return {row["actor"]: row for row in rows}


def predictions(clone, partner, seen, alone):
    """By predictor and measure. `seen` has the outcome with each partner that it learned from."""
    games = play(clone, partner, [1] * N_GAMES, SEED + 1)
    unfamiliar = clone.familiarity.unfamiliar_share(Moves.of(games).decisions)
    means = np.mean(list(seen.values()), axis=0)
    line = np.polyfit([alone[name]["score"] for name in seen], [o.gap for o in seen.values()], 1)
    return {
        "clone": outcome_of(games)._asdict() | {"unfamiliar_share": unfamiliar},
        "hint signal": {"gap": alone[partner]["signal"]},
        "self-play score": {
            "gap": np.polyval(line, alone[partner]["score"]),
            "score": alone[partner]["score"],
            "score_lenient": alone[partner]["score_lenient"],
        },
        "mean of the other agents": dict(zip(outcome_of(games)._fields, means, strict=True)),
    }


def compared(subject, partner, predicted, actual):
    for predictor, values in predicted.items():
        for measure, value in values.items():
            names = {"subject": subject, "partner": partner, "predictor": predictor}
            yield names | {"measure": measure, "predicted": value} | actual.get(measure, {})


def outcomes(store, seats):
    query = f"""with own as (from counted_seats where {seats})
        select partner, measure, estimate as actual, ci_low, ci_high, unit
        from outcomes_by('own', within_dataset(['partner']))"""
    found = {}
    for row in ask(store, query):
        found.setdefault(row.pop("partner"), {})[row["measure"]] = row
    return found


def people(store):
    examples, alone = real_people(store), self_play(store, EGER_AGENTS)
    real = outcomes(store, "dataset = 'hanabidata' and actor = 'human'")
    for agent in EGER_AGENTS:
        training = [example for example in examples if example.partner != agent]
        chosen, tried = choose_design(training)
        clone, seen = tried[chosen][0], by_partner(training)
        predicted = predictions(clone, agent, {p: outcome_of(e) for p, e in seen.items()}, alone)
        # All is chosen. Only from here on are this agent's games with people read.
        found = prediction_scores(
            clone, [example for example in examples if example.partner == agent]
        )
        predicted["clone"] |= {name: found[name] for name in ("moves_matched", "log_loss")}
        for name, (other, miss) in tried.items():
            predicted[f"design: {name}"] = {"miss": miss, "temperature": other.temperature}
        yield from compared("human", agent, predicted, real[agent])


def control(store):
    team = [find_player("blind"), find_player(PROXY)]
    simulate(store, "control", Schedule([team], N_CONTROLS, SEED))
    gap = outcomes(store, f"actor = '{PROXY}' and partner = 'blind'")["blind"]["gap"]
    names = {"subject": PROXY, "partner": "blind", "predictor": "clone"}
    yield gap | names | {"predicted": gap["actual"], "actual": 0}


def agents(store):
    alone = self_play(store, [*SEEN, *UNSEEN])
    for subject in RISK_TAKERS:
        groups = {partner: play(subject, partner, [1] * 500, SEED + 2) for partner in SEEN}
        clone = fit([e for group in groups.values() for e in group], Design(), SEED)
        clone, seen = (
            choose_temperature(clone, groups, SEED)[0],
            {p: outcome_of(e) for p, e in groups.items()},
        )
        for partner in UNSEEN:
            truth = outcome_of(play(subject, partner, [1] * 2 * N_GAMES, SEED + 3))
            predicted = predictions(clone, partner, seen, alone)
            kept = ("gap", "unfamiliar_share")
            predicted = {p: {m: v[m] for m in kept if m in v} for p, v in predicted.items()}
            yield from compared(subject, partner, predicted, {"gap": {"actual": truth.gap}})
        print(f"{subject}: cloned at {clone.temperature}")


def rewrite(study, rows):
    n_games = N_CONTROLS if study == "control" else N_GAMES
    made = f"cgap {cgap.__version__}; seed {SEED}; {n_games} games a prediction"
    made += f"; {PROXY} {human_proxy().digest}" * (study != "agents")
    rows = [
        {"study": study, "provenance": made}
        | {name: round(x, 5) if isinstance(x, float) else x for name, x in row.items()}
        for row in rows
    ]
    with RESULTS.open(encoding="utf-8") as file:
        rows += [row for row in csv.DictReader(file) if row["study"] != study]
    with RESULTS.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(column_types(RESULTS.stem)), lineterminator="\n")
        writer.writeheader()
        writer.writerows(sorted(rows, key=lambda row: row["study"]))


STUDIES = {"people": people, "agents": agents, "control": control}

if __name__ == "__main__":
    for part in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            store = Path(folder, "store")
            if part == "fit":
                fit_proxy(store)
            else:
                rewrite(part, list(STUDIES[part](store)))

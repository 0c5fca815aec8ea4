"""A two-player game of naive.py, written in each outside format."""

import json
import string

import numpy as np
import safetensors.numpy
from naive import COLOUR, DISCARD, PLAY, Table


def steps(game):
    """Each action with its move number, and the table before it."""
    table = Table(game)
    for action in game["actions"]:
        if action["type"] >= COLOUR:
            number = (10 if action["type"] == COLOUR else 14) + action["value"]
        else:
            number = table.hands[table.seat].index(action["target"]) + 5 * (action["type"] == PLAY)
        yield action, number, table
        table.apply(action)


def card_name(card):
    return f"{'RYGWB'[card[0]]}{card[1]}"


def second_spelling(game):
    """Also what Off-Belief Learning's exporter writes."""
    deck = [{"rank": card["rank"], "suit": card["suitIndex"]} for card in game["deck"]]
    actions = [
        {key: action[key] for key in action if key != "value" or action["type"] >= COLOUR}
        for action in game["actions"]
    ]
    return {"game.json": json.dumps({"players": ["p0", "p1"], "deck": deck, "actions": actions})}


def first_spelling(game, names=(0, 1, 2)):
    def spelt(action):
        if action["type"] < COLOUR:
            return {"type": names[1 + action["type"]], "target": action["target"], "clue": None}
        clue = {"type": int(action["type"] == COLOUR), "value": action["value"]}
        return {"type": names[0], "target": action["target"], "clue": clue}

    old = json.loads(second_spelling(game)["game.json"]) | {"variant": "No Variant"}
    return {"game.json": json.dumps(old | {"actions": [spelt(a) for a in game["actions"]]})}


def first_draft(game):
    return first_spelling(game, ("clue", "play", "discard"))


def named(game, spelling="receiverIndex"):
    """As since November 2026, in which hints have had three spellings."""

    def spelt(action):
        kind, target, value = action["type"], action["target"], action.get("value")
        if kind < COLOUR:
            return {"type": ["play", "discard"][kind], "order": target}
        told = "color" if kind == COLOUR else "rank"
        return {
            "colorClue": {"type": f"{told}Clue", "target": target}
            | {"colorIndex" if kind == COLOUR else "rank": value},
            "value": {"type": "clue", "target": target, "clue": {"type": told, "value": value}},
            "receiverIndex": {"type": "clue", "receiverIndex": target}
            | {"clue": {"type": told, told: value}},
        }[spelling]

    rest = {key: part for key, part in game.items() if key not in ("id", "players")}
    actions = list(map(spelt, game["actions"]))
    return rest | {"gameId": game["id"], "playerNames": game["players"], "actions": actions}


def latest_spelling(game):
    return {"game.json": json.dumps(named(game))}


def compressed(game, variant_id=0, seed=None):
    """The text of a link: with a seed, even an empty one, in the new form."""
    symbols = string.ascii_lowercase + string.digits + string.ascii_uppercase
    top = max(card["rank"] for card in game["deck"])
    deck = "".join(symbols[top * card["suitIndex"] + card["rank"] - 1] for card in game["deck"])
    actions = "".join(
        symbols[a["type"] + 5 * (a["value"] + 1)] + symbols[a["target"] + (seed is not None)]
        for a in game["actions"]
    )
    text = f"{len(game['players'])}1{top}{deck},04{actions},{variant_id}"
    broken = "-".join(text[start : start + 20] for start in range(0, len(text), 20))
    return broken if seed is None else f"{broken},{seed}"


def link(game):
    return {"links.txt": f"see https://hanab.live/shared-replay-json/{compressed(game)}#3\n"}


def link_with_seed(game):
    return {"links.txt": f"https://hanab.live/replay-json/{compressed(game, seed='p2v0s-1')}\n"}


def jaxmarl(game):
    table = Table(game)
    numbers = [number for _, number, _ in steps(game)]
    for action in game["actions"]:
        table.apply(action)
    return {
        "decks.json": json.dumps([{"seed_idx": 0, "deck": [card_name(c) for c in table.deck]}]),
        "actions.json": json.dumps([numbers]),
        "scores.txt": f"0,{sum(table.stacks) * (table.lives > 0)}\n",
    }


def jaxmarl_with_quoted_numbers(game):
    files = jaxmarl(game)
    return files | {"actions.json": json.dumps(json.loads(files["actions.json"], parse_int=str))}


def ah2ac2(game):
    actions = np.full((1, 89, 2), 20)
    for turn, (_, number, table) in enumerate(steps(game)):  # noqa: B007 (the last table is used)
        actions[0, turn, turn % 2] = number
    tensors = {
        "game_ids": [7],
        "scores": [sum(table.stacks)],
        "num_actions": [len(game["actions"])],
        "decks": [[(suit, rank - 1) for suit, rank in table.deck]],
        "actions": actions,
    }
    return {"g.safetensors": safetensors.numpy.save({k: np.int32(v) for k, v in tensors.items()})}


def _with_deals(game, deal, move):
    deck = Table(game).deck
    entries = [deal(card) for card in deck[:10]]
    for action, number, table in steps(game):
        entries.append(move(action, number, table))
        if action["type"] < COLOUR and table.drawn < 50 and table.turn + 1 < len(game["actions"]):
            entries.append(deal(deck[table.drawn]))
    return entries


def openspiel(game):
    numbers = _with_deals(game, lambda card: 5 * card[0] + card[1] - 1, lambda _, n, __: n)
    state = "\n".join(map(str, numbers))
    return {"game.txt": f"[Meta]\nVersion: 1\n\n[Game]\nhanabi(players=2)\n[State]\n{state}\n\n"}


def hle(game):
    def move(action, number, table):
        by = f"by player {table.seat}"
        if action["type"] >= COLOUR:
            named = f"color {'RYGWB'[number - 10]}" if number < 15 else f"rank {number - 14}"
            slots = [table.hands[action["target"]].index(order) for order in table.touched(action)]
            return f"<(Reveal player +1 {named}) {by} reveal {','.join(map(str, slots))}>"
        card = table.deck[action["target"]]
        if action["type"] == DISCARD:
            return f"<(Discard {number}) {by} info_token {card_name(card)}>"
        return (
            f"<(Play {number - 5}) {by}{' scored' * (card in table.playable())} {card_name(card)}>"
        )

    entries = _with_deals(game, lambda card: f"<(Deal {card_name(card)})>", move)
    return {"game.log": f"[{', '.join(entries)}]\n"}


def published(plays):
    """The paper's two files, for rows of `plays` joined with their games."""
    records = [
        "game_id,game_key,turn,player,card_index,was_playable,posterior_p_life_loss,life_tokens,"
        "info_tokens,hints_on_card,cards_in_deck,final_score,game_end_reason,actual_color,"
        "actual_rank,fireworks_sum,individual_skill,pair_type"
    ]
    joint = ["data_source,game_key,turn,player_seat,posterior_joint"]
    for play in plays:
        records.append(
            "{source_id},{source_id},{turn},hash-{player},{slot},{success},{p_loss_per_card},{lives},"
            "{tokens},{n_hints},{deck_left},{score},{end_reason},{suit},{rank},{stacked},"
            "{skill},{pair_type}".format(**play, success=not play["is_loss"])
        )
        joint.append("hanab_live,{source_id},{turn},{seat},{p_loss:.12g}".format(**play))
        joint.append("hoad,{source_id},{turn},{seat},0.5".format(**play))
    return {"human_play_records.csv": "\n".join(records), "joint_posteriors.csv": "\n".join(joint)}


PUBLISHED_PLAYS = """
    select plays.*, source_id, score, end_reason,
        count(*) filter (not is_loss) over (
            partition by game_id order by turn rows between unbounded preceding and 1 preceding
        ) as stacked,
        case when player = 'Screened' then '' else 'expert-expert' end as pair_type,
        case when player = 'Flagged' then '' else 'expert' end as skill
    from plays join games using (game_id)
"""
GAME_FORMATS = (
    second_spelling, first_spelling, first_draft, link, jaxmarl, jaxmarl_with_quoted_numbers,
    ah2ac2, openspiel, hle, latest_spelling, link_with_seed,
)  # fmt: skip


def save(files, folder):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder

"""Off-Belief Learning (Hu et al., 2021), run through JaxMARL's network and observation code.

The released weights are for non-commercial use (CC BY-NC 4.0).
"""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from cgap.agents.interface import Discard, Event, HintColour, HintRank, Move, Observation, Play
from cgap.base.errors import CgapError
from cgap.hanabi.table import Card

try:
    import jax
    from flax.traverse_util import unflatten_dict
    from huggingface_hub import hf_hub_download
    from jaxmarl.environments.hanabi.hanabi import HanabiEnv
    from jaxmarl.environments.hanabi.pretrained import OBLAgentR2D2
    from safetensors.flax import load_file
except ImportError as error:
    raise CgapError.needs_extra("Off-Belief Learning", "obl") from error

HUB_REPOSITORY = "mttga/obl-r2d2-flax"
# In JaxMARL's numbering. The number after the last is the no-op.
MOVES: tuple[Move, ...] = (
    *map(Discard, range(5)),
    *map(Play, range(5)),
    *map(HintColour, range(5)),
    *map(HintRank, range(1, 6)),
)
_ANY_CARD = Card(0, 1)
_ENVIRONMENT, _NETWORK = HanabiEnv(), OBLAgentR2D2()


class OffBelief:
    """`checkpoint` is a level and seed such as "1" or "1b", or the path of a safetensors file.

    Levels are read from `folder` or `$CGAP_OBL_WEIGHTS`, laid out as on the hub, or downloaded.
    """

    # JAX uses every core itself.
    single_process = True

    def __init__(self, checkpoint: str, folder: str | None = None) -> None:
        level = re.fullmatch(r"([1-5])([a-e]?)", checkpoint)
        if level:
            seed = level[2] or "a"
            self.name, path = f"obl-{level[1]}{seed}", _released(level[1], seed, folder)
        else:
            self.name, path = f"obl-{Path(checkpoint).stem}", Path(checkpoint).expanduser()
        if not path.is_file():
            raise CgapError(f"there are no weights at {path}")
        self.parameters = unflatten_dict(load_file(path), sep=",")

    def new_game(self) -> "Seat":
        return Seat(self.parameters)


def _released(level: str, seed: str, folder: str | None) -> Path:
    loaded = "" if level == "1" else "_LOAD1"
    name = f"icml_OBL{level}/OFF_BELIEF1_SHUFFLE_COLOR0{loaded}_BZA0_BELIEF_{seed}.safetensors"
    if folder := folder or os.environ.get("CGAP_OBL_WEIGHTS"):
        return Path(folder, name).expanduser()
    try:
        return Path(hf_hub_download(HUB_REPOSITORY, name))
    except Exception as error:
        raise CgapError(
            f"cannot download {name} from {HUB_REPOSITORY} ({type(error).__name__}). "
            "Set CGAP_OBL_WEIGHTS to a copy of that repository."
        ) from error


class Seat:
    """Mirrors one game in JaxMARL's engine, with stand-ins for the unseen cards."""

    def __init__(self, parameters: Any) -> None:
        self._parameters = parameters
        self._memory = _NETWORK.initialize_carry(jax.random.PRNGKey(0), batch_dims=(1,))
        self._state = _ENVIRONMENT.reset_game_from_deck(_one_hot([_ANY_CARD] * 50, 50))
        self.features: Any = None

    def observe(self, observation: Observation) -> None:
        """The network's memory advances on the partner's turns too."""
        self._think(observation)

    def act(self, observation: Observation) -> Move:
        return MOVES[self._think(observation)]

    def _think(self, observation: Observation) -> int:
        before, number = self._state, len(MOVES)
        if observation.history:
            event = observation.history[-1]
            before, number = self._revealing(event, observation), MOVES.index(event.move)
            self._state, _ = _ENVIRONMENT.step_game(before, event.seat, number)
        hands = np.array(self._state.player_hands)
        hands[1 - observation.seat] = _one_hot(observation.partner_hand, 5)
        self._state = self._state.replace(player_hands=hands)
        self.features = _ENVIRONMENT.get_obs(self._state, before, number)[
            f"agent_{observation.seat}"
        ]
        is_legal = [move in observation.legal_moves for move in MOVES]
        inputs = self.features[None], np.array([[*is_legal, not any(is_legal)]], np.float32)
        self._memory, chosen = _NETWORK.greedy_act(self._parameters, self._memory, inputs)
        return int(chosen[0])

    def _revealing(self, event: Event, observation: Observation) -> Any:
        """The state before `event`, with stand-ins that make it turn out as it did."""
        hands = np.array(self._state.player_hands)
        move = event.move
        if isinstance(move, Play | Discard):
            hands[event.seat, move.slot] = _one_hot([event.card or _ANY_CARD], 1)[0]
        elif event.seat != observation.seat:
            hinted = Card(move.suit, 1) if isinstance(move, HintColour) else Card(0, move.rank)
            other = Card((hinted.suit + 1) % 5, hinted.rank % 5 + 1)
            slots = range(len(observation.hand))
            cards = [hinted if slot in event.touched else other for slot in slots]
            hands[observation.seat] = _one_hot(cards, 5)
        return self._state.replace(player_hands=hands)


def _one_hot(cards: Any, n_slots: int) -> np.ndarray:
    encoded = np.zeros((n_slots, 5, 5), np.float32)
    for slot, card in enumerate(cards):
        encoded[slot, card.suit, card.rank - 1] = 1
    return encoded

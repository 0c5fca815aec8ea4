"""Off-Belief Learning (Hu et al., 2021), run through JaxMARL's network.

The released weights are for non-commercial use (CC BY-NC 4.0).
"""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from cgap.agents.seats import Seat, SeatContext
from cgap.agents.vector import VectorPolicy
from cgap.base.errors import CgapError

try:
    import jax
    from flax.traverse_util import unflatten_dict
    from huggingface_hub import hf_hub_download
    from jaxmarl.environments.hanabi.pretrained import OBLAgentR2D2
    from safetensors.flax import load_file
except ImportError as error:
    raise CgapError.needs_extra("Off-Belief Learning", "obl") from error

HUB_REPOSITORY = "mttga/obl-r2d2-flax"
_NETWORK = OBLAgentR2D2()


class OffBelief(VectorPolicy):
    """`checkpoint` is a level and seed such as "1" or "1b", or the path of a safetensors file.

    Levels are read from `folder` or `$CGAP_OBL_WEIGHTS`, laid out as on the hub, or downloaded.
    """

    # JAX uses every core itself.
    single_process = True

    def __init__(self, checkpoint: str, folder: str | None = None) -> None:
        level = re.fullmatch(r"([1-5])([a-e]?)", checkpoint)
        if level:
            seed = level[2] or "a"
            name, path = f"obl-{level[1]}{seed}", _released(level[1], seed, folder)
        else:
            name, path = f"obl-{Path(checkpoint).stem}", Path(checkpoint).expanduser()
        if not path.is_file():
            raise CgapError(f"there are no weights at {path}")
        self.parameters = unflatten_dict(load_file(path), sep=",")
        super().__init__(self._act, name, _blank_memory, every_turn=True, encoding="jaxmarl")

    def sit(self, context: SeatContext) -> Seat:
        if context.environment.n_players != 2:
            raise CgapError("was trained for two players")
        return super().sit(context)

    def _act(self, obs: np.ndarray, legal: np.ndarray, memory: Any) -> tuple[Any, Any]:
        memory, numbers = _NETWORK.greedy_act(self.parameters, memory, (obs, legal))
        return numbers, memory


def _blank_memory(n_rows: int) -> Any:
    return _NETWORK.initialize_carry(jax.random.PRNGKey(0), batch_dims=(n_rows,))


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

"""Scores for a decision's moves. Every card goes through one small network, and every hint through
another. Each one's second layer also sees a summary of all the first layers."""

from typing import Any

import numpy as np

from cgap.agents.clones.decisions import MoveFeatures
from cgap.agents.clones.features.layout import CARD, HINT, SITUATION

# Arrays, or autograd's stand-ins for them.
Weights = dict[str, Any]

STYLE_SIZE, _WIDE, _NARROW = 4, 64, 32
_FORBIDDEN = np.float32(-1e9)
SHAPES = {
    "situation": (SITUATION.itemsize // 4, 3 * _WIDE),
    "style": (STYLE_SIZE, 3 * _WIDE),
    "bias": (1, 3 * _WIDE),
    "card": (CARD.itemsize // 4, _WIDE),
    "hint": (HINT.itemsize // 4, _WIDE),
    "summary": (3 * _WIDE, _WIDE),
    "summary_to_card": (_WIDE, _NARROW),
    "summary_to_hint": (_WIDE, _NARROW),
    "card_again": (_WIDE, _NARROW),
    "hint_again": (_WIDE, _NARROW),
    "card_scores": (_NARROW, 2),
    "hint_scores": (_NARROW, 1),
}


def scores(weights: Weights, seen: MoveFeatures, styles: Any, xp: Any = np) -> Any:
    """Logits by move number. `styles` has a row for each decision; `xp` is numpy or its like."""
    context = seen.situations @ weights["situation"] + styles @ weights["style"] + weights["bias"]
    for_cards, for_hints, own = xp.split(context, 3, axis=1)
    n_cards, n_hints = seen.cards.shape[1], seen.hints.shape[1]
    cards = _layer(seen.cards, weights["card"], for_cards)
    hints = _layer(seen.hints, weights["hint"], for_hints)
    pooled = xp.concatenate([cards.sum(axis=1) / n_cards, hints.sum(axis=1) / n_hints, own], axis=1)
    summary = _relu(pooled @ weights["summary"])
    cards = _layer(cards, weights["card_again"], summary @ weights["summary_to_card"])
    hints = _layer(hints, weights["hint_again"], summary @ weights["summary_to_hint"])
    of_cards = _each(cards, weights["card_scores"]).swapaxes(1, 2).reshape(-1, 2 * n_cards)
    of_hints = _each(hints, weights["hint_scores"]).reshape(-1, n_hints)
    return xp.concatenate([of_cards, of_hints], axis=1) + _FORBIDDEN * ~seen.legal


def _layer(items: Any, matrix: Any, context: Any) -> Any:
    return _relu(_each(items, matrix) + context.reshape(len(context), 1, -1))


def _each(items: Any, matrix: Any) -> Any:
    # One large product is several times faster than a stack of small ones.
    return (items.reshape(-1, items.shape[2]) @ matrix).reshape(*items.shape[:2], -1)


def _relu(values: Any) -> Any:
    return values * (values > 0)

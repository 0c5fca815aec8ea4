"""Write an agent: a callable, or a class with `act`, from an Observation to a move."""

from cgap.agents.interface import (
    Discard,
    Event,
    Fallback,
    HintColour,
    HintRank,
    Knowledge,
    Move,
    Observation,
    Play,
)
from cgap.hanabi.table import Card

__all__ = [
    "Card",
    "Discard",
    "Event",
    "Fallback",
    "HintColour",
    "HintRank",
    "Knowledge",
    "Move",
    "Observation",
    "Play",
]

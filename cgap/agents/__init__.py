"""Write an agent: a function or a class from an Observation to a move, or a VectorPolicy."""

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
from cgap.agents.vector import VectorPolicy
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
    "VectorPolicy",
]

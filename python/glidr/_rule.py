"""Rules as values."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import final

from . import _native
from ._arguments import rule_bearer


@final
class Rule(str):
    """A rule, from any spelling or name. It is the text of Golly's spelling, so it goes wherever that does."""

    __slots__ = ()

    def __new__(cls, text: str = "B3/S23") -> Rule:
        return super().__new__(cls, rule_bearer(text).rule())

    @property
    def states(self) -> int:
        """How many states a cell can have, the dead one included."""
        return _native.states_of_rule(rule_bearer(self))

    @property
    def transitions(self) -> frozenset[str]:
        """The births and survivals of an isotropic rule with two states, such as "B3a" and "S8"."""
        names = _native.transitions_of_rule(rule_bearer(self))
        if names is None:
            raise ValueError(f"{self} is not an isotropic rule with two states")
        return frozenset(names)

    @staticmethod
    def from_transitions(transitions: Iterable[str]) -> Rule:
        """The isotropic rule that has just these."""
        return Rule(_native.rule_with_transitions(list(transitions)))

    @staticmethod
    def between(least: str, most: str) -> Iterator[Rule]:
        """Every isotropic rule that has all the transitions of `least`, and none that `most` lacks."""
        return map(Rule, _native.RulesBetween(rule_bearer(least), rule_bearer(most)))

    def __repr__(self) -> str:
        return f"Rule({str(self)!r})"

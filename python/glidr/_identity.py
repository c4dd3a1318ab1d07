"""The answer to "what is this?"."""

from __future__ import annotations

import json
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True, repr=False, kw_only=True)
class Identity:
    """What a pattern is and what becomes of it, as `glidr identify --json` says it.

    `kind` is "empty", "still-life", "oscillator", "spaceship", "dies", "settles", "grows" or "unknown".
    `generations` is how far glidr looked. Any other field is None where it does not apply.
    """

    kind: str
    name: str | None
    apgcode: str | None
    period: int | None
    displacement: tuple[int, int] | None
    speed: str | None
    heat: float | None
    symmetry: str | None
    lifespan: int | None
    final_population: int | None
    census: dict[str, int] | None
    generations: int
    limit: str | None = None
    growth: str | None = None
    products: dict[str, int] | None = None
    mod: int | None = None
    min_population: int | None = None
    max_population: int | None = None
    min_rule: str | None = None
    max_rule: str | None = None
    box: tuple[int, int] | None = None
    rotor: int | None = None
    stator: int | None = None
    volatility: float | None = None
    strict_volatility: float | None = None
    temperature: float | None = None

    @staticmethod
    def _from_json(text: str) -> Identity:
        return Identity._from_fields(json.loads(text))

    @staticmethod
    def _from_fields(given: dict[str, Any]) -> Identity:
        # The constructor of a frozen class would take longer than identifying a small pattern does.
        identity = object.__new__(Identity)
        values = vars(identity)
        values.update(_NO_FIELDS)
        values.update(given)
        del values["rule"]
        for pair in ("displacement", "box"):
            if pair in given:
                values[pair] = tuple(given[pair])
        return identity

    def __repr__(self) -> str:
        shown = []
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None:
                shown.append(f"{field.name}={value!r}")
        return f"Identity({', '.join(shown)})"


_NO_FIELDS = dict.fromkeys(field.name for field in fields(Identity))

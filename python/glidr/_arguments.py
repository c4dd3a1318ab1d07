"""Arguments as the native module takes them. One that is out of range is a ValueError that names it."""

import operator
import warnings
from functools import lru_cache
from os import PathLike
from typing import SupportsIndex

from . import _native

Count = SupportsIndex | str
StrPath = str | PathLike[str]
Rectangle = tuple[int, int, int, int]


def whole(name: str, value: SupportsIndex, *, least: int = 0, bits: int | None = 64) -> int:
    """The value as an integer. With `bits=None` it may be of any size."""
    number = operator.index(value)
    is_too_large = bits is not None and number >= 2**bits
    if number < least or is_too_large:
        upper_limit = "" if bits is None else f" and below 2^{bits}"
        raise ValueError(f"{name} must be at least {least}{upper_limit}")
    return number


def positive(name: str, value: SupportsIndex | None, *, bits: int = 64) -> int | None:
    return None if value is None else whole(name, value, least=1, bits=bits)


def rectangle(value: Rectangle) -> Rectangle:
    x, y, width, height = value
    return operator.index(x), operator.index(y), whole("width", width, bits=None), whole("height", height, bits=None)


def count(name: str, value: Count) -> int:
    """From an integer of any size, or text such as "1e12"."""
    return _native.parse_count(value) if isinstance(value, str) else whole(name, value, bits=None)


def most_generations(generations: SupportsIndex | None) -> int:
    """A limit that may be of any size, or missing."""
    no_limit: int = 2**63
    return no_limit if generations is None else min(whole("generations", generations, bits=None), no_limit)


def rule_bearer(rule: str, rules_dir: StrPath | None = None) -> _native.Pattern:
    """An empty pattern in that rule."""
    # A rule string always means the same, and its kernel is worth keeping. A .rule file may have been edited.
    is_rule_string = "/" in rule or "," in rule.partition(":")[0]
    return _remembered_bearer(rule) if is_rule_string else _native.Pattern.empty(rule, rules_dir)


@lru_cache(maxsize=64)
def _remembered_bearer(rule: str) -> _native.Pattern:
    return _native.Pattern.empty(rule, None)


def warn(messages: list[str]) -> None:
    """For a public function to call. The warnings point at its caller."""
    for message in messages:
        warnings.warn(message, stacklevel=3)

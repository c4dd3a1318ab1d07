"""Checks that turn a number out of range into a ValueError that names it."""

import operator
from os import PathLike
from typing import SupportsIndex

StrPath = str | PathLike[str]


def whole(name: str, value: SupportsIndex, least: int = 0, bits: int | None = 64) -> int:
    number = operator.index(value)
    if number < least or (bits is not None and number >> bits):
        raise ValueError(f"{name} must be at least {least}" + (f" and below 2^{bits}" if bits else ""))
    return number


def positive(name: str, value: SupportsIndex | None, bits: int = 64) -> int | None:
    return None if value is None else whole(name, value, 1, bits)


def rectangle(value: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    x, y, width, height = value
    return operator.index(x), operator.index(y), whole("width", width, 0, None), whole("height", height, 0, None)

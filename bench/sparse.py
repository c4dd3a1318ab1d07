"""The sparse engine's time for each live cell, beside that of the usual Python program with a set."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache

from charts import scaling_chart
from peers import cached, glidr
from tables import ROOT, header, row

CHART = ROOT / "docs/images/sparse.svg"
SIZES = (1000, 10_000, 100_000, 250_000, 500_000, 750_000, 1_000_000)
NEAR = 16
FAR = 2**30
# In so many generations the gliders leave their pages, so each size pays for new ones.
LEAST_GENERATIONS = 40
# Cells times generations in one measurement of glidr, and in one of Python.
CELL_STEPS = 10_000_000
PYTHON_CELL_STEPS = 200_000

GLIDER = ((1, 0), (2, 1), (0, 2), (1, 2), (2, 2))
NEIGHBOURS = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def fleet(cells: int, spacing: int) -> list[tuple[int, int]]:
    """Gliders fly in formation, so the population never changes."""
    gliders = cells // len(GLIDER)
    places = (divmod(glider, math.isqrt(gliders)) for glider in range(gliders))
    return [(spacing * across + x, spacing * down + y) for down, across in places for x, y in GLIDER]


def coordinate_file(cells: int, spacing: int) -> str:
    return f"0\n{cells}\n" + "".join(f"{x} {y}\n" for x, y in fleet(cells, spacing))


@cache
def nanoseconds(cells: int, spacing: int) -> float:
    """The difference between two runs leaves out the reading of the file."""
    path = cached(f"fleet-{cells}-{spacing}.txt", lambda path: path.write_text(coordinate_file(cells, spacing)))
    generations = max(LEAST_GENERATIONS, CELL_STEPS // cells)

    def seconds(generations: int) -> float:
        return glidr(path, generations, "--engine", "sparse").cpu

    return (seconds(1 + generations) - seconds(1)) * 1e9 / generations / cells


def python_nanoseconds(cells: int) -> float:
    alive = set(fleet(cells, NEAR))
    generations = math.ceil(PYTHON_CELL_STEPS / cells)
    start = time.process_time_ns()
    for _ in range(generations):
        counts = Counter((x + dx, y + dy) for x, y in alive for dx, dy in NEIGHBOURS)
        alive = {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in alive)}
    return (time.process_time_ns() - start) / generations / cells


def table() -> Iterator[str]:
    yield header("Live cells", "Gliders 16 cells apart", "2^30 cells apart", "A Python set, 16 apart", "Speed-up")
    for cells in SIZES:
        near = nanoseconds(cells, NEAR)
        python = python_nanoseconds(cells)
        times = (f"{figure:,.0f} ns" for figure in (near, nanoseconds(cells, FAR), python))
        yield row(f"{cells:,}", *times, f"{python / near:.0f}")


def write_chart() -> None:
    CHART.write_text(scaling_chart({cells: cells * nanoseconds(cells, NEAR) / 1e6 for cells in SIZES}))

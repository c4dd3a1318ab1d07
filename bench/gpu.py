"""Checks the gpu engine against the grid engine, and prints stepping rates and whole-command times.

    python3 bench/gpu.py [SIDE...]

The sides are those of square tori. WGPU_ADAPTER_NAME chooses among several GPUs. It needs cargo and GNU time.
"""

import json
import os
import subprocess
import sys

from peers import CACHE, HERE, Run, glidr

GENERATIONS = 1024
THREADS = os.cpu_count() or 1


def soup(engine: str, grid: str, width: int, height: int, generations: int, *options: object) -> Run:
    rule = ("--rule", f"B3/S23:{grid}{width},{height}", "--engine", engine)
    return glidr(f"random:{width}x{height}", generations, *rule, *options, threads=THREADS)


def check_cells(grid: str, width: int, height: int) -> None:
    files = {engine: CACHE / f"{engine}.rle" for engine in ("gpu", "grid")}
    for engine, path in files.items():
        soup(engine, grid, width, height, 203, "-o", path)
    if files["gpu"].read_bytes() != files["grid"].read_bytes():
        sys.exit(f"the engines differ on {grid}{width},{height}")


def stepping_rate(side: int) -> float:
    """The difference between two runs leaves out starting, compiling and tuning."""
    generations = GENERATIONS
    shorter = soup("gpu", "T", side, side, generations).wall
    while (longer := soup("gpu", "T", side, side, 4 * generations).wall) < shorter + 2:
        generations, shorter = 4 * generations, longer
    return 3 * generations * side * side / (longer - shorter)


def row(side: int) -> str:
    runs = [soup(engine, "T", side, side, GENERATIONS) for engine in ("gpu", "grid")]
    ours, theirs = (json.loads(run.said) | {"engine": None} for run in runs)
    if ours != theirs:
        sys.exit(f"the engines differ at {side}²: {ours} and {theirs}")
    return f"| {side}² | {stepping_rate(side) / 1e12:.3g} | {runs[0].wall:.2f} s | {runs[1].wall:.2f} s |"


if __name__ == "__main__":
    subprocess.run(["cargo", "build", "--release"], cwd=HERE, check=True)
    # Each has another width of block.
    for shape in (("T", 1001, 777), ("P", 4096, 4096), ("T", 8200, 8191), ("T", 16390, 16384)):
        check_cells(*shape)
    print("The cells agree with the grid engine's.\n")
    print(f"| Torus | 10^12 updates a second | Whole command, {GENERATIONS} generations | With `grid` |")
    print("|---|---|---|---|")
    for side in [int(word) for word in sys.argv[1:]] or [4096, 16384, 65536]:
        print(row(side), flush=True)

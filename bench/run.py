"""Measures glidr beside lifelib and bgolly, and prints the tables of docs/performance.md and bench/auto.md.

    python3 bench/run.py [--write] [TABLE...]

With --write, it also puts them in place, draws the charts, and writes the README's headline figures.

It needs cargo, g++, pip, GNU time, and Golly with its patterns (Debian: golly, time), on x86-64.
The tables `frames` and `site` also need Chromium and `npm ci`, `site` needs `npm run build`, and `python` and
`scripts` need the Python package.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import auto
import collection
import long_runs
import sparse
import summaries
from peers import (
    GLIDR,
    GOLLY,
    HERE,
    LIFELIB_MODULUS,
    LIFELIB_VERSION,
    Peer,
    Run,
    bgolly,
    compiled,
    from_collection,
    glidr,
    lifelib,
    lifelib_driver,
    soup,
    timed,
)
from tables import PERFORMANCE, header, read_table, row, write_table

ROUNDS = 5
RACE_HEADER = header("Job", "glidr", "Peer", "Peer's time", "Speed-up", "Memory, glidr / peer")

SEARCH_SEED = "k_bench"
SEARCH_SOUPS = 20_000
SEARCH = ("search", "--seed", SEARCH_SEED, "--soups", SEARCH_SOUPS)

# The grid engine is compared with a core that does nothing but Life's gates, on vectors of so many cells.
GATES_PER_UPDATE = 19
CELLS_PER_VECTOR = 256

VECTOR_FLAGS = {"avx512f": "AVX-512", "avx2": "AVX2", "sse2": "SSE2"}


class Round(NamedTuple):
    """Two runs side by side. A ratio is taken within a round, since the machine's speed drifts."""

    ours: Run
    theirs: Run


class GridRate(NamedTuple):
    share_of_peak: float
    updates_per_second: float


def race_row(job: str, peer: str, rounds: list[Round]) -> str:
    our_seconds = statistics.median(ours.cpu for ours, _ in rounds)
    their_seconds = statistics.median(theirs.cpu for _, theirs in rounds)
    speed_up = statistics.median(theirs.cpu / ours.cpu for ours, theirs in rounds)
    memory = f"{rounds[0].ours.megabytes:.0f} / {rounds[0].theirs.megabytes:.0f} MiB"
    return row(job, f"{our_seconds:.3f} s", peer, f"{their_seconds:.3f} s", f"{speed_up:.1f}", memory)


def race(name: str, path: Path, power: int, peers: dict[str, Peer]) -> str:
    """glidr against the fastest of the peers, over 2^power generations."""
    generations = 2**power
    fastest = min(peers, key=lambda label: peers[label](path, generations).cpu)
    rounds = [Round(glidr(path, generations), peers[fastest](path, generations)) for _ in range(ROUNDS)]
    for ours, theirs in rounds:
        if ours.population % LIFELIB_MODULUS != theirs.population % LIFELIB_MODULUS:
            sys.exit(f"{name}: glidr and {fastest} disagree about the population")
    return race_row(f"{name}, 2^{power}", fastest, rounds)


def life() -> Iterator[str]:
    yield RACE_HEADER
    for side, power in ((4096, 10), (1024, 14)):
        torus = soup(side, f"B3/S23:T{side},{side}")
        yield race(f"{side}² torus", torus, power, {"lifelib": lifelib("torus", side)})
    peers = {"lifelib": lifelib("plane"), "bgolly": bgolly("QuickLife")}
    yield race("2048² soup on the plane", soup(2048), 15, peers)
    yield race("Lidka", from_collection("Life/Methuselahs/lidka-predecessor.rle"), 15, peers)


def deep() -> Iterator[str]:
    yield RACE_HEADER
    for name, power in (
        ("HashLife/unlimited-novelty.mc", 18),
        ("HashLife/hashlife-oddity2.mc", 25),
        ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 30),
        ("HashLife/metapixel-galaxy.mc.gz", 24),
        ("HashLife/linear-propagator-p237228340.mc.gz", 20),
        ("HashLife/demonoid-c512-hashlife-friendly.mc.gz", 20),
        ("HashLife/loafer-gun-p8388608-linear.mc.gz", 20),
        ("HashLife/metacatacryst.mc", 26),
        ("Life/Guns/golly-ticker.rle", 24),
    ):
        peers = {"lifelib": lifelib("hash"), "bgolly": bgolly("HashLife")}
        yield race(Path(name).name.split(".")[0], from_collection(name), power, peers)


def rules() -> Iterator[str]:
    yield RACE_HEADER
    for name, path, power, algorithm in (
        ("B37/S2-i34q, 2048² soup", soup(2048, "B37/S2-i34q"), 13, "QuickLife"),
        ("Star Wars, 256² soup", soup(256, "345/2/4"), 10, "Generations"),
        ("Bosco, 1024² soup", soup(1024, "R5,C0,M1,S34..58,B34..45,NM"), 9, "Larger than Life"),
        ("WireWorld primes", from_collection("WireWorld/primes.mc"), 18, "RuleLoader"),
        ("Langton's loops", GOLLY / "Patterns/Loops/Langtons-Loops.rle", 14, "RuleLoader"),
    ):
        yield race(name, path, power, {"bgolly": bgolly(algorithm)})


def search() -> Iterator[str]:
    yield RACE_HEADER
    rounds = []
    for _ in range(ROUNDS):
        ours = timed(GLIDR, *SEARCH, "--threads", 1, "--json")
        theirs = timed(lifelib_driver(), "count", SEARCH_SEED, SEARCH_SOUPS, "C1")
        rounds.append(Round(ours, theirs))
    yield race_row(f"{SEARCH_SOUPS:,} soups", "lifelib", rounds)


def finding() -> Iterator[str]:
    yield header("`glidr find ...`", "Outcome", "Time")
    for job in (
        "spaceship --speed c/3",
        "spaceship --speed 2c/5 --width 15 --symmetry mirror",
        "spaceship --speed c/10 --width 10 --symmetry mirror",
        "spaceship --speed c/5 --width 7",
        "oscillator --period 3",
        "predecessor pulsar",
        "predecessor gosper-gun",
        "oscillator --period 3 --size 15x15 --symmetry D8_1",
        "synthesis pulsar",
    ):
        runs = [timed(GLIDR, "find", *job.split(), "--threads", 1, "--json") for _ in range(ROUNDS)]
        answer = json.loads(runs[0].output)
        outcome = f"{answer['population']} cells" if answer["outcome"] == "found" else "There is none"
        yield row(f"`{job}`", outcome, f"{statistics.median(run.cpu for run in runs):.2f} s")


def experiments() -> Iterator[str]:
    yield header("`glidr ...`", "Answers", "Time")
    for job in (
        "collide --gliders 3 --window 8",
        "find catalysts herschel --with block eater --contact 1..30 --all --catalysts 2",
    ):
        runs = [timed(GLIDR, *job.split(), "--threads", 1, "--json") for _ in range(ROUNDS)]
        answers = len(runs[0].output.splitlines())
        yield row(f"`{job}`", f"{answers:,}", f"{statistics.median(run.cpu for run in runs):.2f} s")


def grid_rate(side: int, generations: int) -> GridRate:
    """The difference between two runs leaves out the making of the soup."""
    torus = f"random:{side}x{side}"
    options = ("--rule", f"B3/S23:T{side},{side}", "--engine", "grid")
    start_seconds = glidr(torus, 1, *options).cpu
    whole_seconds = glidr(torus, 1 + generations, *options).cpu
    updates_per_second = side * side * generations / (whole_seconds - start_seconds)

    gates_per_second = float(timed(compiled("logic_rate")).output)
    peak = gates_per_second * CELLS_PER_VECTOR / GATES_PER_UPDATE
    return GridRate(updates_per_second / peak, updates_per_second)


def grid_cell(side: int, generations: int) -> str:
    rates = sorted(grid_rate(side, generations) for _ in range(ROUNDS))
    median = rates[ROUNDS // 2]
    return f"{median.updates_per_second / 1e9:.0f} G/s ({median.share_of_peak:.2f})"


def grid() -> Iterator[str]:
    yield header("Instructions", "4096²", "32768²")
    for level in ("avx512", "avx2", "sse2"):
        os.environ["GLIDR_SIMD"] = level
        is_supported = timed(GLIDR, "run", "glider", must_succeed=False).succeeded
        if is_supported:
            yield row(level, grid_cell(4096, generations=2048), grid_cell(32768, generations=64))
        del os.environ["GLIDR_SIMD"]


def second_thread_gain(job: tuple[object, ...]) -> float:
    with_one = timed(GLIDR, *job, "--threads", 1)
    with_two = timed(GLIDR, *job, "--threads", 2)
    return with_one.wall / with_two.wall


def threads() -> Iterator[str]:
    yield header("Job", "Two threads over one")
    jobs: dict[str, tuple[object, ...]] = {
        "grid, 8192² torus": ("run", "random:8192x8192", "--rule", "B3/S23:T8192", "-g", 2048),
        "tiles, 4096² soup": ("run", "random:4096x4096", "--engine", "tiles", "-g", 2048),
        "hashlife, unlimited-novelty": ("run", from_collection("HashLife/unlimited-novelty.mc"), "-g", "2^18"),
        "search": SEARCH,
    }
    for name, job in jobs.items():
        gain = statistics.median(second_thread_gain(job) for _ in range(ROUNDS))
        yield row(name, f"{gain:.2f}")


def reading() -> Iterator[str]:
    yield header("File", "Whole command, `-g 0`")
    path = soup(4096, "B3/S23:T4096,4096")
    seconds = statistics.median(glidr(path, 0).cpu for _ in range(ROUNDS))
    yield row("RLE of a 4096² soup", f"{path.stat().st_size / seconds / 1e6:.0f} MB/s")


def frames() -> Iterator[str]:
    yield timed("node", HERE / "frames.js").output.strip()


def site() -> Iterator[str]:
    yield timed("node", HERE / "site.js").output.strip()


def python() -> Iterator[str]:
    yield timed(sys.executable, HERE / "arrays.py").output.strip()


def scripts() -> Iterator[str]:
    yield timed(sys.executable, HERE / "scripts.py").output.strip()


def machine() -> Iterator[str]:
    processor = dict(re.findall(r"^(.+?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.MULTILINE))
    flags = processor["flags"].split()
    vectors = next(name for flag, name in VECTOR_FLAGS.items() if flag in flags)
    golly_version = re.findall(r"bgolly ([\d.]+)", timed("bgolly", must_succeed=False).output)[0]
    yield header("Processor", "Cores", "Widest vectors", "Golly", "lifelib")
    yield row(processor["model name"], os.cpu_count(), vectors, golly_version, LIFELIB_VERSION)


TABLES: dict[str, Callable[[], Iterator[str]]] = {
    "machine": machine,
    "long": long_runs.table,
    "collection": collection.table,
    "life": life,
    "deep": deep,
    "rules": rules,
    "search": search,
    "finding": finding,
    "experiments": experiments,
    "grid": grid,
    "threads": threads,
    "reading": reading,
    "python": python,
    "scripts": scripts,
    "frames": frames,
    "site": site,
    "sparse": sparse.table,
    "auto": auto.table,
}


CHARTS = {"collection": collection.write_chart_and_details, "sparse": sparse.write_chart}


def is_the_recorded_machine() -> bool:
    *_, this_machine = machine()
    return [row(*record.values()) for record in read_table(PERFORMANCE, "machine")] == [this_machine]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"any of {', '.join(TABLES)}; all by default")
    parser.add_argument("--write", action="store_true", help="put the tables into the documents too")
    arguments = parser.parse_args()
    for name in arguments.tables:
        if name not in TABLES:
            parser.error(f"there is no table {name}")

    if arguments.write and arguments.tables and not is_the_recorded_machine():
        parser.error("the other tables are from another machine, so write them all")

    subprocess.run(["cargo", "build", "--release"], cwd=HERE, check=True)
    for name in arguments.tables or TABLES:
        table = "\n".join(TABLES[name]())
        print(f"\n{name}\n{table}", flush=True)
        if arguments.write:
            write_table(HERE / "auto.md" if name == "auto" else PERFORMANCE, name, table)
        if arguments.write and name in CHARTS:
            CHARTS[name]()
    if arguments.write:
        summaries.write()


if __name__ == "__main__":
    main()

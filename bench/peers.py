"""Runs glidr, bgolly and lifelib as whole processes, and makes the patterns that they are given."""

import gzip
import json
import os
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
GLIDR = HERE.parent / "target/release/glidr"
CACHE = HERE.parent / "target/bench"
GOLLY = Path(os.environ.get("GOLLY_DIR", "/usr/share/golly"))
BGOLLY_MEGABYTES = 8192
LIFELIB_VERSION = "2.5.6"
LIFELIB_PACKAGE = f"python-lifelib=={LIFELIB_VERSION}"
# lifelib's HashLife gives a population only modulo this.
LIFELIB_MODULUS = 2**30 + 3


@dataclass(frozen=True)
class Run:
    """What one process cost, and what it printed. Times are in seconds."""

    cpu: float
    wall: float
    megabytes: float
    output: str
    succeeded: bool
    population: int = 0


# Advances the pattern in a file by so many generations.
Peer = Callable[[Path, int], Run]


def timed(*command: object, must_succeed: bool = True) -> Run:
    CACHE.mkdir(parents=True, exist_ok=True)
    words = [str(word) for word in command]
    # GNU time is the parent, since a child of Python would inherit Python's peak memory.
    peak_file = CACHE / "peak"
    gnu_time = ["/usr/bin/time", "-f", "%M", "-o", str(peak_file)]

    start = time.perf_counter()
    child = subprocess.Popen(gnu_time + words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, cwd=CACHE)
    assert child.stdout
    output = child.stdout.read()
    _, status, usage = os.wait4(child.pid, 0)
    wall = time.perf_counter() - start

    if status != 0 and must_succeed:
        sys.exit(f"failed: {' '.join(words)}")
    kilobytes = int(peak_file.read_text().split()[-1])
    cpu = usage.ru_utime + usage.ru_stime
    return Run(cpu=cpu, wall=wall, megabytes=kilobytes / 1024, output=output, succeeded=status == 0)


def cached(name: str, make: Callable[[Path], object]) -> Path:
    """A file or folder in the cache. If it is not there yet, `make` is told where to put it."""
    path = CACHE / re.sub(r"[^\w.-]", "_", name)
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        unfinished = path.with_name(f"unfinished-{path.name}")
        make(unfinished)
        unfinished.rename(path)
    return path


def compiled(name: str, *flags: str) -> Path:
    """The program made from one of the C++ files in this folder."""

    def build(program: Path) -> None:
        timed("g++", "-O3", "-march=native", "-w", *flags, HERE / f"{name}.cpp", "-o", program)

    return cached(name, build)


def soup(side: int, rule: str = "B3/S23") -> Path:
    """Half the cells alive, as RLE that all three programs place alike."""
    return cached(f"soup-{side}-{rule}.rle", lambda path: path.write_text(soup_rle(side, rule)))


def soup_rle(side: int, rule: str) -> str:
    generator = random.Random(1)
    rows = [format(generator.getrandbits(side), f"0{side}b") for _ in range(side)]
    cells = "$".join(rows).replace("0", "b").replace("1", "o")
    runs = re.sub(r"bb+|oo+", lambda run: f"{len(run[0])}{run[0][0]}", cells)
    lines = re.sub(r"(.{60,}?[bo])", "\\1\n", runs)
    return f"x = {side}, y = {side}, rule = {rule}\n{lines}!\n"


def from_collection(name: str) -> Path:
    """A file of Golly's collection, in a form that all three programs read."""
    source = GOLLY / "Patterns" / name
    if name.endswith(".mc"):
        return source
    if name.endswith(".mc.gz"):
        return cached(source.stem, lambda path: path.write_bytes(gzip.decompress(source.read_bytes())))
    return cached(f"{source.stem}.rle", lambda path: timed("bgolly", "-m", 0, "-o", path, source))


def glidr(source: object, generations: int, *options: object, threads: int = 1) -> Run:
    run = timed(GLIDR, "run", source, "-g", generations, "--threads", threads, "--json", *options)
    return replace(run, population=json.loads(run.output)["population"])


def bgolly(algorithm: str) -> Peer:
    def peer(path: Path, generations: int) -> Run:
        run = timed("bgolly", "-a", algorithm, "-M", BGOLLY_MEGABYTES, "-s", f"{GOLLY}/Rules/", "-m", generations, path)
        population = run.output.split()[-1].replace(",", "")
        return replace(run, population=int(population))

    return peer


def lifelib_driver() -> Path:
    def install(folder: Path) -> None:
        timed(sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", folder, LIFELIB_PACKAGE)

    headers = cached("lifelib", install) / "lifelib"
    return compiled("lifelib_driver", "-std=c++14", f"-I{headers}")


def lifelib(engine: str, torus_side: int = 0) -> Peer:
    def peer(path: Path, generations: int) -> Run:
        run = timed(lifelib_driver(), engine, path, generations, torus_side)
        return replace(run, population=int(run.output))

    return peer

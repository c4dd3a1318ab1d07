"""glidr beside bgolly on every file of Golly's collection that both can run.

Each file runs for the largest power of two that bgolly reaches in a third of a second, in whichever of its
algorithms gets furthest. So no job is chosen by how glidr does on it.
"""

import re
import statistics
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from charts import spread_chart
from peers import BGOLLY_MEGABYTES, GLIDR, GOLLY, HERE, bgolly, timed
from tables import header, row

PATTERNS = GOLLY / "Patterns"
PATTERN_NAME = re.compile(r"\.(rle|mc|mcl|lif|l)(\.gz)?$", re.IGNORECASE)
ALGORITHMS = ("QuickLife", "HashLife", "Generations", "Larger than Life", "JvN", "RuleLoader")
CHART = HERE.parent / "docs/images/collection.svg"
DETAILS = HERE / "collection.md"

HORIZON_SECONDS = 1 / 3
LARGEST_POWER = 30
# Both times get this much more, so that the start of a process decides nothing.
SLACK_SECONDS = 0.01
# A ratio below this is close, and is the median of several.
CLOSE_RATIO = 1.5
CLOSE_ROUNDS = 3


@dataclass(frozen=True)
class Job:
    path: Path
    algorithm: str
    # It runs to generation 2^power.
    power: int

    @property
    def name(self) -> str:
        return self.path.relative_to(PATTERNS).as_posix()

    @property
    def folder(self) -> str:
        return self.name.partition("/")[0]


@dataclass(frozen=True)
class Result:
    job: Job
    our_seconds: float
    their_seconds: float

    @property
    def speed_up(self) -> float:
        return (self.their_seconds + SLACK_SECONDS) / (self.our_seconds + SLACK_SECONDS)

    @property
    def is_loss(self) -> bool:
        """A job that is over within the slack is only a race of two starts."""
        return self.speed_up < 1 and self.our_seconds > SLACK_SECONDS


def reach(path: Path, algorithm: str) -> tuple[int, float]:
    """The last power of two that the algorithm reaches in time, and minus the seconds that it took."""
    time_limit = ("timeout", "-s", "KILL", f"{HORIZON_SECONDS:.2f}")
    options = ("-a", algorithm, "-M", BGOLLY_MEGABYTES, "-s", f"{GOLLY}/Rules/", "-m", 2**LARGEST_POWER)
    # With these bgolly doubles its step, and prints "SECONDS GENERATION" after each.
    run = timed(*time_limit, "bgolly", *options, "--exponential", "--benchmark", path, must_succeed=False)
    steps = re.findall(r"^([\d.e-]+) ([\d,]+)$", run.output, re.MULTILINE)
    if len(steps) < 2:
        return (0, 0.0)
    seconds, generation = steps[-1]
    return (int(generation.replace(",", "")).bit_length() - 1, -float(seconds))


def jobs() -> Iterator[Job]:
    for path in sorted(PATTERNS.rglob("*")):
        if not PATTERN_NAME.search(path.name):
            continue
        reaches = {algorithm: reach(path, algorithm) for algorithm in ALGORITHMS}
        best = max(ALGORITHMS, key=reaches.__getitem__)
        power = reaches[best][0]
        if power > 0:
            yield Job(path, best, power)


def race_once(job: Job) -> Result:
    generation = 2**job.power
    theirs = bgolly(job.algorithm)(job.path, generation)
    options = ("--to", generation, "--rules-dir", GOLLY / "Rules", "--threads", 1, "--json")
    ours = timed(GLIDR, "run", job.path, *options)
    if not re.search(rf'"population":{theirs.population}\b', ours.output):
        sys.exit(f"{job.name}: glidr and bgolly disagree about the population")
    return Result(job, ours.cpu, theirs.cpu)


def race(job: Job) -> Result:
    results = [race_once(job)]
    if results[0].speed_up < CLOSE_RATIO:
        results += [race_once(job) for _ in range(CLOSE_ROUNDS - 1)]
    return sorted(results, key=lambda result: result.speed_up)[len(results) // 2]


def summary_row(title: str, results: list[Result]) -> str:
    speed_ups = [result.speed_up for result in results]
    mean = statistics.geometric_mean(speed_ups)
    slower = sum(result.is_loss for result in results)
    return row(title, len(results), f"{mean:.1f}", f"{min(speed_ups):.1f}", slower)


def details(results: list[Result]) -> Iterator[str]:
    yield "# Golly's collection, file by file\n"
    yield "Milliseconds of CPU time, worst ratio first. [Performance](../docs/performance.md) has the method.\n"
    yield header("File", "To generation", "bgolly's algorithm", "bgolly", "glidr", "Speed-up")
    for result in sorted(results, key=lambda result: result.speed_up):
        job = result.job
        times = (f"{1000 * seconds:.0f}" for seconds in (result.their_seconds, result.our_seconds))
        yield row(job.name, f"2^{job.power}", job.algorithm, *times, f"{result.speed_up:.1f}")


@cache
def all_results() -> list[Result]:
    return [race(job) for job in jobs()]


def write_chart_and_details() -> None:
    results = all_results()
    CHART.write_text(spread_chart([result.speed_up for result in results]))
    DETAILS.write_text("\n".join(details(results)) + "\n")


def table() -> Iterator[str]:
    results = all_results()
    yield header("Folder", "Files", "Geometric mean", "Worst", "Files slower than in bgolly")
    for folder in sorted({result.job.folder for result in results}):
        yield summary_row(folder, [result for result in results if result.job.folder == folder])
    yield summary_row("All", results)

"""The tables that only repeat figures from those of docs/performance.md, and so cannot disagree with them."""

from collections.abc import Iterator

from tables import PERFORMANCE, ROOT, Record, header, read_table, row, write_table

# The tables that have a peer, and what the README says of each.
RACES = {
    "life": ("Chaos in Life, on a torus or the plane", "lifelib or Golly, whichever is faster"),
    "deep": ("Far generations of large patterns", "lifelib or Golly, whichever is faster"),
    "rules": ("Other families of rules", "Golly"),
    "search": ("A census of random soups", "lifelib"),
}


def headlines() -> Iterator[str]:
    yield header("Job", "Peer", "Speed-up")
    worst, *others, median = read_table(PERFORMANCE, "long")
    job = f"{len(others) + 1} long runs from Golly's collection"
    yield row(job, "Golly", f"{median['Speed-up']} in the median, and {worst['Speed-up']} at worst")
    everything = read_table(PERFORMANCE, "collection")[-1]
    job = f"{everything['Files']} short runs over Golly's collection"
    yield row(job, "Golly", f"{everything['Geometric mean']} on average, and {everything['Worst']} at worst")
    for name, (job, peer) in RACES.items():
        speed_ups = sorted({record["Speed-up"] for record in read_table(PERFORMANCE, name)}, key=float)
        yield row(job, peer, f"{speed_ups[0]} to {speed_ups[-1]}" if len(speed_ups) > 1 else speed_ups[0])


def takes_more_memory(record: Record) -> bool:
    ours, theirs = record["Memory, glidr / peer"].removesuffix(" MiB").split(" / ")
    return int(ours) > int(theirs)


def behind() -> Iterator[str]:
    races = [record for name in RACES for record in read_table(PERFORMANCE, name)]
    with_numpy = read_table(PERFORMANCE, "python")
    folders = read_table(PERFORMANCE, "collection")[:-1]
    losses = {
        "is slower on some files of these folders": [
            folder["Folder"] for folder in folders if folder["Files slower than in bgolly"] != "0"
        ],
        "is slower on these other jobs": [race["Job"] for race in races + with_numpy if float(race["Speed-up"]) < 1],
        "takes more memory on these jobs": [race["Job"] for race in races if takes_more_memory(race)],
    }
    yield header("glidr", "Where")
    for loss, places in losses.items():
        yield row(loss, "; ".join(places) or "None")


SUMMARIES = ((ROOT / "README.md", "headlines", headlines), (PERFORMANCE, "behind", behind))


def write() -> None:
    for page, name, table in SUMMARIES:
        write_table(page, name, "\n".join(table()))

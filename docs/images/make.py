"""Makes the manual's pictures: `python3 docs/images/make.py`. bench/run.py makes the charts of speeds.

It needs a release build, and for the screenshots Chromium, tmux, `npm ci` and `npm run build`.
"""

import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

import reference_loop

HERE = Path(__file__).resolve().parent
GLIDR = HERE.parents[1] / "target/release/glidr"

DRAWING = "*..*.***\n*..*..*.\n****..*.\n*..*..*.\n*..*.***\n"

# These write patterns that are drawn below.
PREPARATIONS = (
    "find spaceship --speed c/3 --threads 1 -o ship.rle",
    "find predecessor hi.txt --threads 1 -o before.rle",
    "find synthesis pulsar --threads 1 -o synthesis.rle",
)

PICTURES = {
    "gun.gif": "render gosper-gun -g 90 --frames 30 --region -2,-2,64,24 --cell-size 10 --theme dark",
    "acorn.svg": "plot acorn -g 6000",
    "ship.gif": "render ship.rle --cell-size 10",
    "collisions.png": "collide --gliders 2",
    "synthesis.gif": "render synthesis.rle --frames 80 --cell-size 8",
    "catalysts.gif": "render 'queen bee shuttle' --cell-size 10",
    "beehive.png": "render beehive --region -2,-2,8,8 --cell-size 16",
    "blinker.gif": "render blinker --region -2,-3,8,8 --cell-size 16 --delay 400ms",
    "glider.gif": "render glider --region -1,-1,8,8 --frames 16 --cell-size 16 --delay 250ms",
    "ash.png": "render r-pentomino -g 1103 --region -50,-25,130,70 --cell-size 5",
    "torus.gif": "render glider --rule B3/S23:T8,8 --frames 32 --cell-size 16",
    "pulsar.gif": "render pulsar --cell-size 12",
    "star-wars.png": "render random:144x80 --rule 'Star Wars:T144,80' -g 60 --cell-size 4",
    "before.png": "render before.rle --region -3,-3,14,11 --cell-size 14",
    "after.png": "render before.rle -g 1 --region -3,-3,14,11 --cell-size 14",
    "periods.png": "render 'queen bee shuttle' --periods --cell-size 12",
    "hexagons.png": "render random:12x12 --rule B2/S34H -g 6 --cell-size 14",
    "rake.png": "render 'space rake' -g 160 --cell-size 4",
    "soup.png": "render soup:k_demo0 --cell-size 6",
    "symmetric-soup.png": "render soup:D8_1:k_demo7 --cell-size 6",
}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "hi.txt").write_text(DRAWING)
        for command in PREPARATIONS:
            subprocess.run([GLIDR, *shlex.split(command)], cwd=folder, check=True)
        for name, command in PICTURES.items():
            subprocess.run([GLIDR, *shlex.split(command), "-o", name], cwd=folder, check=True)
            shutil.copy(Path(folder, name), HERE)
    (HERE / "reference-loop.svg").write_text(reference_loop.svg())
    subprocess.run(["node", HERE / "screenshots.js"], check=True)


if __name__ == "__main__":
    main()

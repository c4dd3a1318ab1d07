"""Runs one of Golly's Python scripts, with no window."""

import argparse
import os
import signal
import sys
import traceback
from contextlib import redirect_stdout
from pathlib import Path

from .. import _native, golly
from . import _folders, _selection
from ._dialogue import NeedsWindow, terminal
from ._files import open_pattern, run_script
from ._state import GollyError, window

_PACKAGE = str(Path(__file__).parent)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m glidr.golly", description=__doc__)
    parser.add_argument("script", metavar="SCRIPT", type=Path)
    parser.add_argument(
        "input", metavar="INPUT", nargs="?", help="the pattern to start with: a file, a name, an apgcode or RLE"
    )
    parser.add_argument("--select", metavar="X,Y,W,H|all", help="the selection to start with")
    parser.add_argument("--answer", metavar="TEXT", action="append", default=[], help="for the script's next question")
    parser.add_argument(
        "--clipboard", metavar="FILE", type=Path, help="the clipboard starts with the text of this file"
    )
    parser.add_argument(
        "--scripts", metavar="DIR", type=Path, help="the folder that holds glife [default: an installed Golly's]"
    )
    parser.add_argument("--seed", metavar="N", type=int, help="of randfill [default: another each time]")
    parser.add_argument(
        "-o", "--output", metavar="OUT", type=Path, help="save the pattern that the script leaves; - prints RLE"
    )
    return parser


def _joined(words: list[str]) -> list[str]:
    """The value of an option may start with a minus, which argparse would take for another option."""
    remaining = iter(words)
    return [f"{word}={next(remaining, '')}" if word in ("--select", "--answer") else word for word in remaining]


def _prepare(arguments: argparse.Namespace) -> None:
    if arguments.input:
        open_pattern(arguments.input)
    if arguments.select == "all":
        golly.select(golly.getrect())
    elif arguments.select:
        try:
            golly.select([int(number) for number in arguments.select.split(",")])
        except ValueError:
            raise GollyError("write --select like 0,0,30,20, or as all") from None
    if arguments.clipboard:
        window.clipboard = arguments.clipboard.read_text(encoding="utf-8-sig")
    _selection.dice.seed(arguments.seed)
    terminal.answers.extend(arguments.answer)
    terminal.folder = Path.cwd()
    terminal.holds_status = True

    installed = _folders.installed_golly()
    if arguments.scripts:
        scripts = arguments.scripts.absolute()
        sys.path[:0] = map(str, (scripts, scripts / "Python"))
    elif installed:
        sys.path.append(str(installed / "Scripts/Python"))


def _explain(error: BaseException) -> None:
    """Prints the script's part of the traceback."""
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [
        frame for frame in report.stack if not frame.filename.startswith(_PACKAGE) and "runpy" not in frame.filename
    ]
    terminal.say("".join(report.format(chain=False)).rstrip())
    if isinstance(error, ModuleNotFoundError) and error.name == "glife":
        terminal.say("glife comes with Golly. Name the folder that holds it with --scripts.")
    elif isinstance(error, SyntaxError) or (
        isinstance(error, NameError) and error.name in ("xrange", "unicode", "long")
    ):
        terminal.say("If the script is for Python 2, it must be brought up to Python 3, as for Golly 4.")


def _run(script: Path) -> tuple[int, bool]:
    """The exit status, and whether the script has left a result."""
    sys.argv = [str(script)]
    sys.path.insert(0, str(script.parent))
    # As in Golly, its paths count from its own folder.
    os.chdir(script.parent)
    try:
        run_script(script)
    except SystemExit as end:
        if terminal.complaint is None and end.code:
            terminal.complaint = end.code if isinstance(end.code, str) else f"the script ended with status {end.code}"
    except KeyboardInterrupt as stop:
        return 128 + (stop.args[0] if stop.args else signal.SIGINT), True
    except (Exception, NeedsWindow) as error:
        _explain(error)
        return 1, False
    if terminal.complaint:
        golly.error(terminal.complaint)
    return int(bool(terminal.complaint)), True


def _stop(number: int, _frame: object) -> None:
    raise KeyboardInterrupt(number)


def _report(output: Path | None) -> None:
    is_piped = output == Path("-")
    is_on_screen = terminal.status == terminal.complaint and (is_piped or sys.stdout.isatty())
    results = [
        window.clipboard.rstrip("\n") if window.has_offered_text else "",
        "" if is_on_screen else terminal.status,
    ]
    for text in filter(None, results):
        print(text, file=sys.stderr if is_piped else sys.stdout)
    if is_piped:
        print(golly.getpattern().to_rle(), end="")
    elif output:
        golly.getpattern().save(output)


def main() -> int:
    arguments = _parser().parse_intermixed_args(_joined(sys.argv[1:]))
    output = arguments.output if arguments.output in (None, Path("-")) else arguments.output.absolute()
    signal.signal(signal.SIGTERM, _stop)
    try:
        if not arguments.script.is_file() or arguments.script.suffix == ".lua":
            raise GollyError(f"{arguments.script} is not the file of a Python script")
        if output and output != Path("-"):
            _native.check_output(output)
        _prepare(arguments)
        with redirect_stdout(sys.stderr if output == Path("-") else sys.stdout):
            status, has_result = _run(arguments.script.absolute())
        terminal.clear_line()
        _report(output if has_result else None)
    except (GollyError, OSError, ValueError) as error:
        terminal.say(f"error: {error}")
        return 1
    if terminal.answers:
        terminal.say(f"warning: the script asked for no answer {terminal.answers[0]!r}")
    return status


if __name__ == "__main__":
    sys.exit(main())

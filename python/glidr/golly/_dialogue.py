"""Messages, questions and events, at a terminal or with nobody there."""

import shutil
import sys
import time
from collections import deque
from pathlib import Path
from typing import NoReturn

from ._state import GollyError, window

_SECONDS_BETWEEN_UPDATES = 0.05
# A script that has asked for events for so long, and computed so little for each, does nothing but wait.
_LONGEST_WAIT = 2
_LEAST_SECONDS_OF_WORK = 0.001


class Terminal:
    def __init__(self) -> None:
        self.answers: deque[str] = deque()
        self.folder: Path | None = None
        """Where the user is, if the script runs elsewhere."""
        self.holds_status = False
        """Whether the last status message is printed at the end, in place of each as it comes."""
        self.status = ""
        self.complaint: str | None = None
        """What the script first gave to `exit`."""
        self._shown_at = 0.0
        self._has_open_line = False

    def show(self, message: str) -> None:
        self.status = message
        if not self.holds_status:
            print(message)
        elif time.monotonic() > self._shown_at + _SECONDS_BETWEEN_UPDATES and sys.stderr.isatty():
            self._shown_at = time.monotonic()
            self._has_open_line = True
            line = " ".join(message.split())[: shutil.get_terminal_size().columns - 1]
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)

    def clear_line(self) -> None:
        if self._has_open_line:
            print("\r\x1b[K", end="", file=sys.stderr, flush=True)
        self._has_open_line = False

    def say(self, message: str) -> None:
        self.clear_line()
        print(message, file=sys.stderr)

    def ask(self, question: str, default: str) -> str:
        if self.answers:
            return self.answers.popleft()
        is_in_notebook = "ipykernel" in sys.modules
        if is_in_notebook or (sys.stdin and sys.stdin.isatty()):
            self.say(f"{question} [{default}]")
            return input() or default
        self.say(
            f"Nobody can answer {' '.join(question.split())!r}, so the answer is {default!r}. --answer gives another."
        )
        return default


class Waiting:
    """Tells a script that waits for an event from one that only looks for a key now and then."""

    def __init__(self) -> None:
        self._begin()

    def _begin(self) -> None:
        self._since = time.monotonic()
        self._computed = time.process_time()

    def note_question(self) -> None:
        computed = time.process_time()
        if window.has_worked or computed > self._computed + _LEAST_SECONDS_OF_WORK:
            window.has_worked = False
            self._begin()
        elif time.monotonic() > self._since + _LONGEST_WAIT:
            raise NeedsWindow("the script is waiting for a click or a key, which needs Golly's window")
        self._computed = computed


class NeedsWindow(BaseException):
    """It is no `Exception`, so that a script's own handler does not send it back to waiting."""


terminal = Terminal()
_waiting = Waiting()


def show(message: str) -> None:
    """Sets the status message."""
    if message != terminal.status:
        window.has_worked = True
        terminal.show(message)


def error(message: str) -> None:
    """Sets the status message, and prints it at once as an error."""
    terminal.status = message
    terminal.say(f"error: {message}")


def warn(message: str, showCancel: bool = True) -> None:
    """Prints a warning, and goes on."""
    terminal.say(f"warning: {message}")


def note(message: str, showCancel: bool = True) -> None:
    """Prints a message, and goes on."""
    terminal.clear_line()
    print(message)


def exit(message: str = "") -> NoReturn:
    """Ends the script. A message says what has gone wrong."""
    if terminal.complaint is None:
        terminal.complaint = message
    raise SystemExit(message or None)


def getstring(prompt: str, initial: str = "", title: str = "") -> str:
    """The next --answer, or what is typed at a terminal, or else `initial`."""
    return terminal.ask(prompt, initial)


def query(query: str, message: str, labelYes: str = "Yes", labelNo: str = "No", labelCancel: str = "Cancel") -> str:
    """One of the labels, which is asked for as by `getstring`. The default is the first."""
    labels = [label for label in (labelYes, labelNo, labelCancel) if label]
    answer = terminal.ask(f"{query} {message} ({'/'.join(labels)})", labelYes)
    for label in labels:
        if label.casefold() == answer.casefold():
            return label
    raise GollyError(f"the answer to {query!r} must be one of {', '.join(labels)}, not {answer!r}")


def sound(command: str = "", soundfile: str = "", level: float = 1) -> int | str:
    """Nothing is played. With no command it gives 0, as a Golly without sound does."""
    return "" if command else 0


def _ask_for_path(title: str, folder: str, name: str) -> str:
    answer = terminal.ask(title, str(Path(folder, name).absolute()) if name else "")
    return str((terminal.folder or Path.cwd()) / answer) if answer else ""


def opendialog(
    title: str = "Choose a file",
    filetypes: str = "",
    initialdir: str = "",
    initialfname: str = "",
    mustexist: bool = True,
) -> str:
    """A path, which is asked for as by `getstring`. With none it is ""."""
    path = _ask_for_path(title, initialdir, initialfname)
    if path and mustexist and not Path(path).exists():
        raise GollyError(f"there is no {path}")
    return str(Path(path, "_"))[:-1] if path and filetypes == "dir" else path


def savedialog(
    title: str = "Choose a file to save",
    filetypes: str = "",
    initialdir: str = "",
    initialfname: str = "",
    suppressprompt: bool = False,
) -> str:
    """The same. A file that exists is replaced only if the user has named it, or the script wants no question."""
    default = Path(initialdir, initialfname)
    if default.is_file() and not suppressprompt and not terminal.answers:
        terminal.say(f"{default} exists, so it is not offered as the answer.")
        initialfname = ""
    return _ask_for_path(title, initialdir, initialfname)


def getevent(get: bool = True) -> str:
    """There is never an event. A script that does nothing but wait for one is ended."""
    if get:
        _waiting.note_question()
    return ""


def getkey() -> str:
    """The same, for a key."""
    return getevent()


def doevent(event: str) -> None:
    """Only "" can be done without a window."""
    if event:
        raise NeedsWindow(f"the event {event!r} needs Golly's window")


def dokey(key: str) -> None:
    """The same, for a key."""
    doevent(key)


def getxy() -> str:
    """The mouse is never over the view."""
    return getevent()

"""Saving work before a signal ends the process."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from types import FrameType

_FATAL_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


class _Signalled(BaseException):
    """Unwinds the block, as KeyboardInterrupt does."""


@contextmanager
def unwinding_on_signals() -> Iterator[None]:
    """Lets the block's `finally` clauses run before SIGTERM or SIGHUP ends the process.

    A signal that the program handles or ignores, as under nohup, is left alone.
    """
    if threading.current_thread() is not threading.main_thread():
        # No other thread may set a handler.
        yield
        return
    received: list[int] = []

    def unwind(number: int, _frame: FrameType | None) -> None:
        received.append(number)
        # A second signal must not break into the cleaning up.
        if len(received) == 1:
            raise _Signalled

    caught = [number for number in _FATAL_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in caught:
            signal.signal(number, unwind)
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


def tell_of_rescue(path: str | PathLike[str]) -> None:
    """Not a warning, since a filter could hide that, or turn it into an exception in place of the interrupt."""
    print(f"glidr: the search is saved. To go on, give checkpoint={str(path)!r}.", file=sys.stderr)

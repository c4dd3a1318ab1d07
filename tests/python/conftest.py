import signal
import threading

import pytest


@pytest.fixture
def interrupt():
    """Presses Ctrl-C a moment after it is called."""
    # A shell starts its background jobs with the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    return threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    """A job that is cut short saves its work in the present folder."""
    monkeypatch.chdir(tmp_path)

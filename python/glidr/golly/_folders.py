"""Golly's folders."""

import atexit
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path

from ._state import GollyError

_INSTALLED = ("/usr/share/golly", "/usr/local/share/golly", "/Applications/Golly")
_DATA = {"win32": "AppData/Roaming/Golly", "darwin": "Library/Application Support/Golly"}
_WITHIN_DATA = {"data": "", "rules": "Rules", "download": "Downloads"}

chosen: dict[str, Path] = {}


def installed_golly() -> Path | None:
    """GOLLY_DIR names one that is in no usual place."""
    folders = filter(None, (os.environ.get("GOLLY_DIR"), *_INSTALLED))
    return next(filter(Path.is_dir, map(Path, folders)), None)


@cache
def _temporary() -> Path:
    folder = tempfile.mkdtemp(prefix="glidr-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


def folder(name: str) -> Path:
    """It may not exist."""
    if name in chosen:
        return chosen[name]
    if name in _WITHIN_DATA:
        return Path.home() / _DATA.get(sys.platform, ".golly") / _WITHIN_DATA[name]
    if name == "temp":
        return _temporary()
    if name in ("app", "files"):
        return installed_golly() or Path.cwd()
    if name in ("patterns", "scripts"):
        return folder("app") / name.capitalize()
    raise GollyError(f"there is no folder {name!r}; choose app, data, temp, rules, files or download")


def getdir(dirname: str) -> str:
    """The path of one of Golly's folders, with a separator at its end."""
    if dirname in _WITHIN_DATA:
        folder(dirname).mkdir(parents=True, exist_ok=True)
    return os.path.join(folder(dirname), "")


def appdir() -> str:
    """Golly's older name for `getdir("app")`."""
    return getdir("app")


def datadir() -> str:
    """Golly's older name for `getdir("data")`."""
    return getdir("data")


def setdir(dirname: str, dirpath: str) -> None:
    """Chooses the folder "rules", "files" or "download"."""
    if dirname not in ("rules", "files", "download", "patterns", "scripts"):
        raise GollyError(f"the folder {dirname!r} cannot be changed")
    if not Path(dirpath).is_dir():
        raise GollyError(f"{dirpath} is not a folder")
    chosen[dirname] = Path(dirpath).absolute()

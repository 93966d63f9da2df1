"""Erasing a home. Files are known by their names, since CTN_HOME may be a folder with other content."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ctn.server.launch import SETTINGS
from ctn.server.private import PrivateServer
from ctn.util.folders import HomeFolder, home

_PARTIAL = r"(\.[0-9a-f]{8}-)?"
_NETWORK, _KEY = "[0-9a-f]{16}", _PARTIAL + "[0-9a-f]{64}"
_HOME: dict[HomeFolder, str] = {
    "models": rf"{_NETWORK}/{_KEY}\.safetensors",
    "arrays": rf"{_NETWORK}/{_KEY}\.npy",
    "parsed": rf"{_KEY}\.conllu\.gz",
    "vectors": rf"{_KEY}\.safetensors",
    "training": rf"{_KEY}(-\d+)*\.safetensors",
}
_SERVER = {
    "data/databases": r"(neo4j|system)/.+|store_lock",
    "data/transactions": r"(neo4j|system)/.+",
    "data": r"dbms/.+|server_id",
    "incoming": r"((old )?(databases|transactions)|te?mp)/.+|console\.log",
    "logs": r"(console|debug|neo4j|query|security|http|gc)\.log[.\d]*",
    "links": rf"{_PARTIAL}[0-9a-f]{{16}}",
    "plugins": r"ctn\.jar",
    "run": r"neo4j\.pid",
    "conf": r"hosts|neo4j\.conf",
    ".": rf"(hs_err|replay)_pid\d+\.log|{_PARTIAL}(password|password\.new|incoming\.lock|state\.json)",
}
"""What each of the server's folders holds. What marks the server as ctn's comes last, in case of an interruption."""


def erasable() -> list[Path]:
    """Return the files that `erase` deletes."""
    files = [file for name, pattern in _HOME.items() for file in _matching(home() / name, pattern)]
    if _has_server():
        files += (file for name, pattern in _SERVER.items() for file in _matching(home() / "server" / name, pattern))
    return files


def erase() -> list[Path]:
    """Stop the home's server, and delete all that ctn keeps in the home. Return what remains there."""
    if had_server := _has_server():
        server = PrivateServer()
        with server.lock:
            server.stop(patience=0)
            _delete(erasable())
        _delete([Path(server.lock.lock_file)])
    else:
        _delete(erasable())
    for name in _HOME:
        _remove_empty(home() / name, _NETWORK)
    if had_server:
        _remove_empty(home() / "server", r"(data|incoming|logs|links|plugins|run|conf)(/.+)?")
    return sorted(home().glob("*"))


def _has_server() -> bool:
    """Tell whether the home's folder ``server`` is one that ctn made."""
    marks = {
        "state.json": r'\{"bolt": \d+, "http": \d+, "host": .*, "fingerprint": .*',
        "password.new": "",
        "conf/neo4j.conf": re.escape(SETTINGS.read_text().splitlines()[0]) + ".*",
    }
    files = {home() / "server" / name: pattern for name, pattern in marks.items()}
    return any(file.is_file() and re.fullmatch(files[file], file.read_text(errors="replace"), re.S) for file in files)


def _matching(folder: Path, pattern: str) -> Iterator[Path]:
    for file in sorted(folder.rglob("*")):
        if re.fullmatch(pattern, file.relative_to(folder).as_posix()) and not file.is_dir():
            yield file


def _delete(files: list[Path]) -> None:
    for file in files:
        file.unlink(missing_ok=True)


def _remove_empty(folder: Path, pattern: str) -> None:
    """Remove a folder, and those inside it that match `pattern`, as far as they are empty."""
    own = [each for each in folder.rglob("*") if re.fullmatch(pattern, each.relative_to(folder).as_posix())]
    for each in [*sorted(own, reverse=True), folder]:
        with suppress(OSError):
            each.rmdir()

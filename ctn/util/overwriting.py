"""What is never overwritten unless the user says so: inputs, and workbooks and results that hold other work."""

import json
import os
import zipfile
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ctn.util.errors import InputError
from ctn.util.files import File, checksum

_SIGNATURE = b"Written by ctn"


def check_output(
    path: File, inputs: Iterable[File] = (), checksums: Collection[str | None] = (), *, replace: bool | None = None
) -> None:
    """Refuse to write over an input under any name, or over a workbook that is not as ctn wrote it.

    Parameters
    ----------
    inputs : iterable of paths
        What the command reads; ``-`` is standard input.
    checksums : collection of str
        The SHA-256 sums of inputs whose paths are not known, such as the files that a network was built from.
    replace : bool, optional
        The value of --replace, if the command has it.
    """
    if replace or not Path(path).is_file():
        return
    cure = "Give another name." if replace is None else "Give another name, or pass --replace."
    if any(_is_same(path, other) for other in inputs):
        raise InputError(f"{path}: this file is one of the inputs. {cure}")
    if checksums and checksum(path) in checksums:
        raise InputError(f"{path}: the network was built from this file. {cure}")
    if Path(path).suffix.lower() == ".xlsx" and Path(path).stat().st_size and not _is_signed(path):
        raise InputError(f"{path}: this workbook holds more than ctn's output, and would lose all of it. {cure}")


def _is_same(path: File, other: File) -> bool:
    with suppress(OSError):
        return os.path.samestat(Path(path).stat(), os.fstat(0) if str(other) == "-" else Path(other).stat())
    return False


def sign_workbook(path: Path) -> None:
    """Mark a workbook as ctn's output, in its zip comment. A program that saves it again leaves that out."""
    with zipfile.ZipFile(path, "a") as archive:
        archive.comment = _SIGNATURE


def _is_signed(path: File) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return archive.comment == _SIGNATURE
    return False


def check_results(file: Path, record: Mapping[str, Any], results: Iterable[Path], *, replace: bool) -> None:
    """Refuse to write over `results` unless the new run holds all that the old one did, as when it adds seeds.

    `record` has the new run's ``seeds`` and ``settings``, and `file` the old one's, in JSON.
    """
    if replace or not (found := next((path for path in [*results, file] if path.exists()), None)):
        return
    with suppress(OSError, ValueError, LookupError, TypeError):
        old = json.loads(file.read_text(encoding="utf-8"))
        if set(old["seeds"]) <= set(record["seeds"]) and _is_within(old["settings"], record["settings"]):
            return
    raise InputError(
        f"{found}: this folder holds results of other seeds, models or settings, which this run would overwrite. "
        "Give --out another folder, or pass --replace."
    )


def _is_within(old: Any, new: Any) -> bool:
    if isinstance(old, dict) and isinstance(new, dict):
        return all(key in new and _is_within(value, new[key]) for key, value in old.items())
    return old == new

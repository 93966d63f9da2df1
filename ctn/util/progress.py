"""Notices and progress bars. They go to standard error, so standard output holds only data."""

import json
import logging
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

log = logging.getLogger("ctn")
"""The command line prints all notices of this logger. Python by default prints its warnings."""

PROGRESS_FILE = "CTN_PROGRESS_FILE"
"""If this environment variable names a file, progress goes there. The app follows its jobs so."""

_hidden = ContextVar("hidden", default=False)

# Without a terminal, the pause between lines of progress grows with the time spent. In seconds:
_SECONDS_TO_FIRST_LINE = 3.0
_GROWTH_OF_PAUSE = 5
_LONGEST_PAUSE = 60
_SECONDS_BETWEEN_RECORDS = 0.5


class Step(NamedTuple):
    """A task, and the share of it that is done, if that is known."""

    task: str
    share: float | None


@contextmanager
def without_progress() -> Iterator[None]:
    """Show no progress of the work inside, which is one step of a bar that is shown already."""
    token = _hidden.set(True)
    try:
        yield
    finally:
        _hidden.reset(token)


@contextmanager
def progress(task: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show the progress of a task, and yield a function to call with each number of steps done.

    A terminal or a notebook gets a bar. Anything else gets a line now and then.
    """
    if _hidden.get():
        yield lambda steps: None
        return

    if os.environ.get(PROGRESS_FILE):
        records = _ProgressRecords(Path(os.environ[PROGRESS_FILE]), task, total)
        yield records.advance
        records.write(None)
        return

    # A notebook's kernel puts a stream of its own in the place of standard error.
    stream_module = type(sys.stderr).__module__
    is_in_notebook = stream_module.startswith("ipykernel")
    if not (sys.stderr.isatty() or is_in_notebook):
        yield _ProgressLines(task, total).advance
        return

    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    console = Console(stderr=True)
    label = task.replace("[", r"\[")  # rich would read a bracket as markup
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task_id = bar.add_task(label, total=total)
        yield lambda steps: bar.advance(task_id, steps)


def latest_step(file: Path) -> Step | None:
    """Return the last record in another process's `PROGRESS_FILE`, unless no task is under way."""
    try:
        lines = file.read_text(encoding="utf-8").split("\n")
    except FileNotFoundError:
        return None
    whole_lines = lines[:-1]  # the writer may be in the midst of the last
    record = json.loads(whole_lines[-1]) if whole_lines else None
    return Step(*record) if record else None


class _ProgressRecords:
    """Progress for another process: a line of JSON now and then, and null when the task ends."""

    def __init__(self, file: Path, task: str, total: float | None) -> None:
        self.file = file
        self.task = task
        self.total = total
        self.done = 0.0
        self.next_record_at = 0.0
        self.advance(0)

    def advance(self, steps: float) -> None:
        self.done += steps
        now = time.monotonic()
        if now < self.next_record_at:
            return
        self.next_record_at = now + _SECONDS_BETWEEN_RECORDS
        share = float(self.done / self.total) if self.total else None
        self.write(Step(self.task, share))

    def write(self, record: Step | None) -> None:
        with self.file.open("a", encoding="utf-8") as lines:
            lines.write(json.dumps(record) + "\n")


class _ProgressLines:
    """Progress for a log file: nothing for quick work, then lines at growing intervals."""

    def __init__(self, task: str, total: float | None) -> None:
        self.task = task
        self.total = total
        self.done = 0.0
        self.started = time.monotonic()
        self.next_line_at = _SECONDS_TO_FIRST_LINE

    def advance(self, steps: float) -> None:
        self.done += steps
        elapsed = time.monotonic() - self.started
        if elapsed <= self.next_line_at:
            return

        pause = min(elapsed + _GROWTH_OF_PAUSE, _LONGEST_PAUSE)
        self.next_line_at = elapsed + pause
        how_far = f"{self.done / self.total:.0%}" if self.total else f"{elapsed:.0f} s"
        log.info("%s: %s", self.task, how_far)

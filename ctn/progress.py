"""Notices and progress bars. Both go to standard error, so that standard output holds only data."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

log = logging.getLogger("ctn")
"""The command line prints this logger's notices. Python prints its warnings unless told otherwise."""


@contextmanager
def progress(task: str, total: float | None = None) -> Iterator[Callable[[float], None]]:
    """Show a bar on a terminal or in a notebook, and yield the function that advances it."""
    if not (sys.stderr.isatty() or "ipykernel" in sys.modules):
        log.info("%s...", task)
        yield lambda steps: None
        return

    from rich.console import Console
    from rich.progress import Progress, TimeElapsedColumn

    columns = (*Progress.get_default_columns(), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        handle = bar.add_task(task.replace("[", r"\["), total=total)
        yield lambda steps: bar.advance(handle, steps)

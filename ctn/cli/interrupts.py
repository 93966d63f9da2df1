"""Making Ctrl-C end a command cleanly, whenever it is pressed.

Python raises KeyboardInterrupt wherever the program happens to be. Two places cannot take that: a
library that is being imported turns it into errors of its own, and a finaliser swallows it. There
the key is pressed again a moment later.
"""

import _thread
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_SECONDS_TO_REPEAT = 0.05
_IMPORTER = "<frozen importlib._bootstrap>"


@contextmanager
def clean_interrupts() -> Iterator[None]:
    """Within the block, hold Ctrl-C back until an import or a finaliser is over."""
    sys.unraisablehook = _on_error_in_finaliser
    is_main_thread = threading.current_thread() is threading.main_thread()
    if not is_main_thread or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield  # the signal is ignored, or is someone else's to handle
        return

    outer_imports = _import_depth(sys._getframe())  # the caller may itself be a module's body

    def on_interrupt(_number: int, frame: FrameType | None) -> None:
        if _import_depth(frame) <= outer_imports:
            raise KeyboardInterrupt
        _interrupt_again()

    signal.signal(signal.SIGINT, on_interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _import_depth(frame: FrameType | None) -> int:
    """Return how many of the calls that led to a frame are those of Python's importer."""
    files = [caller.f_code.co_filename for caller, _ in traceback.walk_stack(frame)]
    return files.count(_IMPORTER)


def _interrupt_again() -> None:
    timer = threading.Timer(_SECONDS_TO_REPEAT, _thread.interrupt_main)
    timer.daemon = True
    timer.start()


def _on_error_in_finaliser(failure: "sys.UnraisableHookArgs") -> None:
    """Handle an error in a ``__del__`` method, which Python would print and then ignore."""
    if isinstance(failure.exc_value, KeyboardInterrupt):
        _interrupt_again()
        return

    # Neo4j's driver complains as it drops an interrupted connection, which does no harm.
    module = str(getattr(failure.object, "__module__", ""))
    if not module.startswith("neo4j"):
        sys.__unraisablehook__(failure)

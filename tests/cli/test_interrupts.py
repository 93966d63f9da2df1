import importlib
import signal
import sys
import time

import pytest

from ctn.cli.interrupts import clean_interrupts

FRAGILE_LIBRARY = """
import signal
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    raise ImportError("a half-made library")
is_whole = True
"""


@pytest.fixture(autouse=True)
def usual_handlers(monkeypatch):
    monkeypatch.setattr(sys, "unraisablehook", sys.unraisablehook)
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, earlier)


def work_on_after(step, *arguments):
    with clean_interrupts():
        step(*arguments)
        for _ in range(500):
            time.sleep(0.01)


def test_ctrl_c_during_an_import_comes_after_it(tmp_path, monkeypatch):
    (tmp_path / "fragile_library.py").write_text(FRAGILE_LIBRARY)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(KeyboardInterrupt):
        work_on_after(importlib.import_module, "fragile_library")
    assert sys.modules.pop("fragile_library").is_whole
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_ctrl_c_during_a_finaliser_is_not_lost():
    class Interrupted:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        work_on_after(Interrupted)


def test_a_command_in_the_background_goes_on_ignoring_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with clean_interrupts():
        assert signal.getsignal(signal.SIGINT) is signal.SIG_IGN

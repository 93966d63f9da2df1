"""Set up .venv, then run the linters and the tests. Further arguments go to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")


def run(program: str, *arguments: str) -> None:
    print("$", program, *arguments, flush=True)
    if status := subprocess.run([PROGRAMS / program, *arguments], cwd=ROOT).returncode:
        sys.exit(status)


if __name__ == "__main__":
    if not PROGRAMS.exists():
        venv.create(ROOT / ".venv", with_pip=True, symlinks=os.name != "nt")
    run("python", "-m", "pip", "install", "--quiet", "--editable", ".[all,dev]")
    run("ruff", "check")
    run("ruff", "format", "--check")
    run("mypy")
    run("lint-imports")
    run("pytest", *sys.argv[1:])

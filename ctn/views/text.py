"""Tables and explanations for a terminal."""

import re
import textwrap
from typing import Any

import pandas as pd
from rich.cells import cell_len

from ctn.network.results import Explanation
from ctn.tables import records

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def _shown(cell: Any) -> str:
    """Return a cell as text that cannot steer the terminal."""
    if isinstance(cell, float):
        return f"{cell:.3f}" if abs(cell) >= 0.001 or not cell else f"{cell:.1e}"
    return "" if cell is None else _CONTROL.sub(" ", str(cell))


def table_text(frame: pd.DataFrame) -> str:
    """Return a frame as aligned columns, with numbers to the right."""
    rows = [[_shown(cell) for cell in row] for row in [list(frame.columns), *records(frame)]]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    numeric = [pd.api.types.is_numeric_dtype(kind) for kind in frame.dtypes]

    def aligned(cell: str, width: int, right: bool) -> str:
        gap = " " * (width - cell_len(cell))
        return gap + cell if right else cell + gap

    return "".join("  ".join(map(aligned, row, widths, numeric)).rstrip() + "\n" for row in rows)


def explanation_text(explanation: Explanation, width: int = 100) -> str:
    """Return each cue word's paths, with the sentences that they run through."""
    result, cue = explanation.result, " ".join(explanation.cue)
    verdict = f"fit {result.score:.3f}" if result.score is not None else f"no score ({result.note})"
    basis = (
        f"{result.together:,} sentence(s) hold it with the cue"
        if result.together
        else "no sentence holds it with the cue"
    )
    lines = [_shown(f"{cue} → {result.word}: {verdict}; {basis}")]
    for source in dict.fromkeys(explanation.cue):
        paths = [path for path in explanation.paths if path.steps[0].name == source]
        carried = f"{len(paths)} path(s) carry {sum(path.share for path in paths):.0%} of its activation"
        lines += ["", _shown(f"From {source}: {carried if paths else 'no path'}")]
        for path in paths:
            lines.append(
                textwrap.fill(
                    _shown(str(path)), width, initial_indent=f"{path.share:7.1%}  ", subsequent_indent=" " * 9
                )
            )
            peaks = [
                step
                for step, after in zip(path.steps, path.steps[1:], strict=False)
                if step.rising and not after.rising
            ]
            for sentence in dict.fromkeys(step.sentence for step in peaks):
                lines.append(
                    textwrap.fill(
                        f'"{_shown(sentence)}"', width, initial_indent=" " * 11, subsequent_indent=" " * 12, max_lines=3
                    )
                )
    return "\n".join(lines) + "\n"

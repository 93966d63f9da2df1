"""Plots of the instrument experiment: accuracy seed by seed, and kinds of error."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def plot_accuracy(summary: pd.DataFrame, items: pd.DataFrame, path: Path) -> None:
    """Draw a panel a task: each model's mean and interval, a dot for each seed, and the paper's figure."""
    figure, panels, models = _panels(summary)
    by_seed = items.groupby(["task", "model", "seed"])["correct"].mean()
    for task, axes in panels.items():
        rows = summary[summary["task"] == task]
        places = [models.index(model) for model in rows["model"]]
        axes.barh(places, rows["mean"], 0.7, color="#bcd4ea", label="mean")
        for place, model in zip(places, rows["model"], strict=True):
            seeds = by_seed[task][model]
            spread = np.linspace(-0.3, 0.3, len(seeds) + 2)[1:-1]
            axes.plot(seeds, place + spread, ".", color="C0", markersize=4, alpha=0.6, label="one seed")
        axes.hlines(places, rows["low"], rows["high"], color="black", label="95% interval")
        if rows["paper"].notna().any():
            axes.plot(rows["paper"], places, "D", color="C1", markeredgecolor="black", label="paper")
    figure.suptitle(f"Share of items answered right, over {summary['seeds'].max()} seed(s)")
    _finish(figure, path)


def plot_errors(errors: pd.DataFrame, summary: pd.DataFrame, path: Path) -> None:
    """Draw a panel a task: the share of each model's answers that were each kind of error."""
    figure, panels, models = _panels(summary, list(errors["task"]) or None)
    kinds = sorted(errors["error"].unique())
    for task, axes in panels.items():
        shares = errors[errors["task"] == task].pivot(index="model", columns="error", values="of_items")
        shares = shares.reindex(index=models, columns=kinds).fillna(0)
        for colour, kind in enumerate(kinds):
            left = shares[kinds[:colour]].sum(axis=1)
            axes.barh(range(len(models)), shares[kind], 0.7, left=left, color=f"C{colour}", label=kind)
    figure.suptitle("Errors, as a share of all answers")
    _finish(figure, path)


def _panels(summary: pd.DataFrame, among: list[str] | None = None) -> tuple[Figure, dict[str, Axes], list[str]]:
    """Return a panel for each of the first 12 tasks that every model took."""
    models = list(summary["model"].unique())
    takers = summary.groupby("task", sort=False).size()
    common = list(takers.index[takers == takers.max()])
    tasks = ([task for task in common if among is None or task in among] or common)[:12]
    columns = min(len(tasks), 4 if len(tasks) > 3 else 3)
    lines = -(-len(tasks) // columns)
    figure = Figure((3 + 3 * columns, 1.2 + lines * (0.7 + 0.4 * len(models))), layout="constrained")
    panels = {task: figure.add_subplot(lines, columns, place) for place, task in enumerate(tasks, 1)}
    for place, (task, axes) in enumerate(panels.items()):
        axes.set_title(task, parse_math=False)
        axes.set(xlim=(-0.03, 1.03), ylim=(len(models) - 0.5, -0.5))
        axes.set_yticks(range(len(models)), [""] * len(models) if place % columns else models)
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels, models


def _finish(figure: Figure, path: Path) -> None:
    keys = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        keys.update(zip(labels, handles, strict=True))
    if keys:
        figure.legend(keys.values(), keys, loc="outside lower center", ncols=min(len(keys), 4), frameon=False)
    figure.savefig(path, dpi=130)

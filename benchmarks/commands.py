"""Every command that works on a corpus, on the command line, in Python and in Cypher, at two sizes.

The words are drawn from the treebanks by a seed. Each time is that of a second run, so caches are
full.
"""

import os
import shlex
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import NamedTuple

import ctn
from benchmarks.common import Figure, command, fresh_server, seconds, under
from benchmarks.growing import TOKENS, grown, more_text, stimuli
from ctn.api.checkup import checkup
from ctn.api.store import Store

SIZES = {"0.6M": TOKENS, "6M": 6e6}
DOORS = ("command", "Python", "Cypher")
ROWS = 1000
SMALL = 2.5
"""A small question may take so many times as long as `ctn list`, which only starts Python and
connects.
"""


class Job(NamedTuple):
    """One piece of work: a command line, a call in Python, and perhaps one in Cypher."""

    name: str
    line: str
    python: Callable[[], object]
    cypher: str = ""
    is_small: bool = True


def questions(store: Store) -> list[Job]:
    """Return the jobs that can be done again and again.

    Their tables are written into the working folder.
    """
    network = store.network("n")
    table = stimuli(ROWS, seed=int(os.environ.get("CTN_SEED", 0)))
    table["text"] = (
        "They " + table["verb"] + " the " + table["object"] + " with a " + table["tool"] + "."
    )
    table.to_csv("many.csv", index=False)
    links = table.drop_duplicates(["verb", "object"])
    links.to_csv("links.csv", index=False)
    table.head(20).to_csv("few.csv", index=False)
    verb, noun, tool = table.iloc[0, :3]
    cue = f"{verb} {noun}"
    listed = f"'n', ['{verb}', '{noun}']"  # the first arguments of a procedure
    role = {"role": "with"}
    columns = "--cue verb,object --candidate tool --role with"
    named = ("verb,object", "tool")  # the same columns in Python
    ctn.train(network, "ppmi")
    jobs = [
        Job("list", "list", store.networks, "MATCH (n:Network) RETURN n"),
        Job("info", "info", lambda: (network.info(), network.roles())),
        Job("models", "models", network.models, "MATCH (m:Model) RETURN m"),
        Job("methods", "methods", partial(ctn.methods, network)),
        Job(
            "sketch",
            f"sketch {verb}",
            partial(network.sketch, verb),
            f"MATCH (:Word {{name: '{verb}'}})<-[f:FILLS]-(w) "
            "RETURN f.role, w.name ORDER BY f.count DESC LIMIT 20",
        ),
        Job(
            "spread",
            f"spread {noun}",
            partial(ctn.spread, network, noun),
            f"CALL ctn.spreadOverTime('n', ['{noun}'], {{targets: ['{tool}']}})",
        ),
        Job("words", f"words {noun}", partial(network.words, noun)),
        Job(
            "browser",
            f"browser '{cue}' {tool} --no-open",
            partial(ctn.browser_link, network, cue, tool),
        ),
        Job("compare", f"compare '{cue}' --role with", partial(ctn.compare, network, cue, **role)),
        Job(
            "score, 20 rows",
            f"score few.csv {columns}",
            partial(ctn.score, network, "few.csv", *named, **role),
        ),
        Job(
            "export --around",
            f"export a.graphml --around {noun}",
            partial(network.export, "a.graphml", around=noun),
        ),
        Job(
            "add --edges",
            "add e --edges links.csv --columns verb,object,rating --replace",
            lambda: ctn.add(network, "e", edges=links, columns="verb,object,rating", replace=True),
        ),
    ]
    for model in ("ctn-expect", "ctn-typical", "ctn"):
        options = f"{{model: '{model}', role: 'with'}}"
        asked = f"--role with --model {model}"
        jobs += [
            Job(
                f"query, {model}",
                f"query '{cue}' {asked}",
                partial(network.query, cue, model=model, **role),
                f"CALL ctn.query({listed}, {options})",
            ),
            Job(
                f"explain, {model}",
                f"explain '{cue}' {tool} {asked}",
                partial(network.explain, cue, tool, model=model, **role),
                f"CALL ctn.explain({listed}, '{tool}', {options}) YIELD share",
            ),
        ]
    large = [
        *(
            Job(
                f"query, {model}",
                f"query '{cue}' --model {model}",
                partial(network.query, cue, model=model),
            )
            for model in ("ctn-walk", "ctn-neighbours")
        ),
        Job(
            f"score, {ROWS:,} rows",
            f"score many.csv {columns}",
            partial(ctn.score, network, table, *named, **role),
        ),
        Job(
            f"evaluate, {ROWS:,} rows",
            f"evaluate many.csv {columns} --rating rating",
            partial(ctn.evaluate, network, table, *named, "rating", **role),
        ),
        Job(
            f"surprisal, {ROWS:,} rows",
            "surprisal many.csv --sentence text",
            partial(ctn.surprisal, network, table, "text"),
        ),
        Job(
            "design, 20 rows",
            "design few.csv --cue verb --role object",
            partial(ctn.design, network, "few.csv", "verb", role="object"),
        ),
        Job("export", "export n.ctn --replace", partial(network.export, "n.ctn", replace=True)),
    ]
    return jobs + [job._replace(is_small=False) for job in large]


def long_jobs(store: Store, files: list[Path]) -> list[Job]:
    """Return the jobs that are timed at their first run.

    Python's writes go to a network of their own.
    """
    network = store.network("n")
    more = more_text(Path("more.conllu.gz"), 1e5, seed=1)
    rated = {"ratings": "few.csv", "cue": "verb,object", "candidate": "tool", "role": "with"}
    rated_line = " ".join(f"--{option} {value}" for option, value in rated.items())
    return [
        Job("parse", f"parse {more}", partial(ctn.parse, more)),
        Job(
            "train ppmi",
            "train ppmi --replace -n n",
            partial(ctn.train, network, "ppmi", replace=True),
        ),
        Job("curve, 10 steps", f"curve {rated_line} -n n", partial(ctn.curve, network, **rated)),
        Job("check", "check", checkup),
        Job(
            "build beside another",
            f"build {' '.join(map(str, files))} -n one",
            partial(store.build, files, "two"),
        ),
        Job(
            "build --append, 0.1M",
            f"build {more} -n one --append",
            partial(store.build, more, "two", append=True),
        ),
        Job(
            "import",
            "import n.ctn -n three",
            lambda: store.save(ctn.Network.from_files("n.ctn"), "four"),
        ),
        Job("drop", "drop one --yes", partial(store.drop, "two")),
    ]


def timed(store: Store, job: Job, runs: int) -> list[float]:
    """Return the seconds of a job's last run through each door that it has."""
    ways = [partial(command, *shlex.split(job.line)), job.python]
    if job.cypher:
        ways.append(partial(store.cypher, job.cypher))
    last_times = []
    for way in ways:
        times = [seconds(way) for _ in range(runs)]
        last_times.append(times[-1])
    return last_times


def figure_of(work: str, times: list[float], baseline: float, *, is_small: bool) -> Figure:
    """Return a job's times through each door. `baseline` is that of `ctn list`."""
    ratio = times[0] / baseline
    work = f"{work} ({ratio:.1f}x ctn list)"
    measured = ", ".join(f"{door} {time:.3g} s" for door, time in zip(DOORS, times, strict=False))
    if is_small:
        return Figure(work, measured, f"<= {SMALL}x", ratio <= SMALL)
    return Figure(work, measured, "", None)


def commands() -> Iterator[Figure]:
    for size, tokens in SIZES.items():
        with tempfile.TemporaryDirectory() as folder, chdir(folder), fresh_server() as store:
            files = grown(Path(folder), tokens)
            build_seconds, _ = command("build", *files, "-n", "n")
            yield under(f"{size}: build", build_seconds, None)

            baseline = seconds(partial(command, "list"), 5)
            for job in questions(store):
                times = timed(store, job, runs=2)
                yield figure_of(f"{size}: {job.name}", times, baseline, is_small=job.is_small)
            for job in long_jobs(store, files):
                times = timed(store, job, runs=1)
                yield figure_of(f"{size}: {job.name}", times, baseline, is_small=False)

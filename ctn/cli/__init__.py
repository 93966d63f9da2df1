"""The command line. It parses, calls the library and prints.

Each command is a function, whose parameters are its options and whose docstring is its help. To
add one, write it in a module here and list it in `_COMMANDS_BY_TASK`.

The modules import the library inside their commands, so that ``ctn --help`` loads nothing heavy.
"""

import atexit
import gc
import io
import logging
import sys
from typing import Any

import click

from ctn import __version__
from ctn.cli import (
    add,
    app,
    browser,
    corpus,
    curve,
    demo,
    design,
    dual_path,
    erase,
    export,
    methods,
    networks,
    parse,
    query,
    reproduce,
    server,
    starter,
    stimuli,
    surprisal,
    train,
    words,
)
from ctn.cli.interrupts import clean_interrupts
from ctn.util.errors import CtnError
from ctn.util.progress import log

_ALLOCATIONS_BETWEEN_COLLECTIONS = 200_000
_HELP_MARGINS = 6
"""The characters in a line of the help that hold neither a command nor its summary."""

_COMMANDS_BY_TASK: dict[str, tuple[click.Command, ...]] = {
    "Start": (app.app, demo.demo, starter.starter),
    "Read a corpus": (parse.parse, networks.build, networks.info, words.words),
    "Ask": (query.query, query.explain, query.sketch, words.spread, browser.browser),
    "Compare models": (train.train, add.add, train.models_, query.compare),
    "Run a study": (
        design.design,
        stimuli.score,
        surprisal.surprisal,
        stimuli.evaluate,
        curve.curve,
        methods.methods,
    ),
    "Reproduce the papers": (reproduce.reproduce, corpus.corpus, dual_path.dual_path),
    "Keep and share": (
        networks.list_,
        export.export,
        export.import_,
        networks.check,
        networks.drop,
        erase.erase,
        server.server,
    ),
}


class _Notices(logging.Handler):
    """Prints the library's notices to standard error."""

    def emit(self, record: logging.LogRecord) -> None:
        click.echo(record.getMessage(), err=True)


def _collect_garbage_seldom() -> None:
    """Spare the cycle collector its scans of the libraries: a third of a small question's time."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(_skip_last_collection)


def _skip_last_collection() -> None:
    """Spare Python one more scan of the libraries as it exits."""
    if "torch" not in sys.modules:  # its compiler would complain of objects that are left
        gc.freeze()


def _set_up_output() -> None:
    log.handlers = [_Notices()]
    log.propagate = False
    log.setLevel(logging.INFO)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives files and pipes a code page that lacks most of the world's letters.
        sys.stdout.reconfigure(encoding="utf-8")


class _Main(click.Group):
    """Lists the commands by task, and turns a user's mistake into one line."""

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        name_width = max(len(name) for name in self.commands)
        summary_width = formatter.width - name_width - _HELP_MARGINS
        for task, commands in _COMMANDS_BY_TASK.items():
            rows = []
            for command in commands:
                padded_name = f"{command.name:{name_width}}"  # so that all sections line up
                rows.append((padded_name, command.get_short_help_str(summary_width)))
            with formatter.section(task):
                formatter.write_dl(rows)

    def invoke(self, context: click.Context) -> Any:
        _collect_garbage_seldom()
        _set_up_output()
        try:
            with clean_interrupts():
                return super().invoke(context)
        except CtnError as error:
            one_line = " ".join(str(error).splitlines())
            raise click.ClickException(one_line) from error
        except (BrokenPipeError, click.exceptions.NoArgsIsHelpError):
            raise  # click deals with these itself
        except OSError as error:
            prefix = f"{error.filename}: " if error.filename else ""
            problem = error.strerror or error
            cure = "Check the path, its permissions and the free space on the disk."
            raise click.ClickException(f"{prefix}{problem}. {cure}") from error
        except click.UsageError as error:
            one_line = " ".join(error.format_message().split())
            command = (error.ctx or context).command_path
            raise click.UsageError(f"{one_line} See `{command} --help`.") from error


@click.group(
    cls=_Main, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(__version__, prog_name="ctn")
def main() -> None:
    """Which words fit a phrase, and why? Ask a corpus's Constituent Tree Network, and other models
    beside it.

    New here? Run `ctn demo`, or `ctn app` to work in your web browser.
    """


for _commands in _COMMANDS_BY_TASK.values():
    for _command in _commands:
        main.add_command(_command)

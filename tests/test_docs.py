"""The manual's examples run, and its reference and links are up to date."""

import re
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from ctn.cli import main
from scripts.command_reference import PAGE, contexts, reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run scripts/command_reference.py"


def test_every_command_and_option_has_help():
    for context in contexts():
        assert context.command.help, context.command_path
        assert all(option.help for option in context.command.params if isinstance(option, click.Option)), (
            context.command_path
        )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere_and_commands_exist(page):
    text = page.read_text(encoding="utf-8")
    assert [link for link in re.findall(r"\]\(((?!http)[^)#]+)", text) if not (page.parent / link).exists()] == []
    options = {c.command_path: {name for option in c.command.params for name in option.opts} for c in contexts()}
    for line in re.findall(r"(?:^ *|`)(ctn [a-z][^`\n|#&]*)", text, re.MULTILINE):
        paths = [path for path in options if f"{line} ".startswith(f"{path} ")]
        if len(paths) > 1:
            assert set(re.findall(r" (--[a-z-]+)", line)) <= options[max(paths, key=len)] | {"--help"}, line


def test_the_tutorial(empty_store, run, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(blocks("tutorial.md", "csv")[0], "stimuli.csv")
    printed = {}
    for line in "".join(blocks("tutorial.md", "sh")).splitlines():
        command, _, file = line.removeprefix("ctn ").partition(" > ")
        printed[command.split()[0]] = run(command).stdout
        if file:
            write(printed[command.split()[0]], file)
    assert re.search(r"1 +vinegar +\S+ +0", printed["query"])
    assert "lstm" in printed["evaluate"]
    assert {"results.xlsx", "kitchen.ctn"} <= {file.name for file in tmp_path.iterdir()}


def test_the_python_and_cypher_pages(empty_store, run, write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(run("corpus instruments --blocks 5").stdout, "corpus.ptb")
    names = {}
    for block in blocks("python.md", "python"):
        exec(block, names)
    assert set(names["explanation"]["source"]) == {"preserve", "pepper"}

    run("build corpus.ptb -n demo")
    run("compare 'preserve pepper'")
    for query in blocks("graph.md", "cypher"):
        assert not empty_store.cypher(query).empty


def test_completion():
    typed = {"_CTN_COMPLETE": "bash_complete", "COMP_WORDS": "ctn query x --am", "COMP_CWORD": "3"}
    assert CliRunner().invoke(main, prog_name="ctn", env=typed).stdout == "plain,--among\n"

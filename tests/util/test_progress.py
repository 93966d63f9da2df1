import importlib

import nbformat
from nbclient import NotebookClient

from ctn.util.progress import progress

QUICK_WORK = """
from ctn.util.progress import progress

with progress("Counting", 1) as advance:
    advance(1)
"""


def test_quick_work_writes_nothing_to_a_log_though_jupyter_is_imported(capsys):
    importlib.import_module("ipykernel")
    with progress("Counting", 1) as advance:
        advance(1)
    assert capsys.readouterr().err == ""


def test_a_notebook_gets_a_bar(tmp_path):
    cell = nbformat.v4.new_code_cell(QUICK_WORK)
    notebook = nbformat.v4.new_notebook(cells=[cell])
    NotebookClient(notebook, timeout=600, startup_timeout=300).execute(cwd=tmp_path)
    assert cell.outputs

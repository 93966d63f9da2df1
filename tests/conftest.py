import os
import shlex
from importlib.util import find_spec
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

import ctn
from ctn.cli import main
from ctn.server.private import PrivateServer
from ctn.util.progress import log
from tests.needs import need
from tests.paths import ROOT

pytest_plugins = ["tests.dual_path_languages"]

WITH_OWN_SERVERS = (
    "tests/server",
    "tests/store/accidents",
    "tests/store/migrations/test_released_home.py",
    "tests/store/neo4j/test_large_writes.py",
    "tests/util/test_cluster.py",
)

# The tests start many servers, and none lives long enough for Java's optimiser to pay.
os.environ.setdefault("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1")

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption(
        "--rounds", type=int, help="rounds of each kind of crash in tests/store/accidents"
    )
    parser.addoption(
        "--other-neo4j",
        metavar="VERSION",
        help="the release that plays someone else's server (needs Maven)",
    )


def pytest_collection_modifyitems(items):
    """Mark the tests that start a server, so that `-m "not slow"` runs the quick part."""
    for item in items:
        starts_its_own = any(item.path.is_relative_to(ROOT / path) for path in WITH_OWN_SERVERS)
        if starts_its_own or "store" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def shared():
    """The folder of public data: beside the checkout, or where CTN_TEST_DATA says."""
    beside_checkout = ROOT.parent / "shared" / "data"
    folder = Path(os.environ.get("CTN_TEST_DATA", beside_checkout))
    if not folder.is_dir():  # in CI too, which cannot install it
        pytest.skip("needs the public data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def parser():
    """Stands for spaCy's small English model. Without it a test is skipped, but fails in CI."""
    need(
        "python -m spacy download en_core_web_sm",
        find_spec("spacy") and find_spec("en_core_web_sm"),
    )


@pytest.fixture(scope="session")
def wordnet():
    """The real WordNet, where Debian puts it or WNSEARCHDIR says."""
    folder = os.environ.get("WNSEARCHDIR", "/usr/share/wordnet")
    need("WordNet (Debian's wordnet-base, or WNSEARCHDIR)", Path(folder).is_dir())
    return folder


@pytest.fixture(scope="session")
def hub():
    """Stands for the pretrained models of huggingface.co, which are downloaded on first use."""
    need("the package transformers", find_spec("transformers"))
    from huggingface_hub import hf_hub_download

    try:
        config = hf_hub_download("distilbert/distilgpt2", "config.json")
    except OSError:  # it is neither cached nor within reach
        config = None
    need("pretrained models from huggingface.co", config)


@pytest.fixture
def parsed(tmp_path, monkeypatch, parser):
    """The folder of parsed chunks, in a home that has none yet."""
    monkeypatch.setenv("CTN_HOME", str(tmp_path / "home"))
    return tmp_path / "home" / "parsed"


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """A CTN_HOME of the test run's own, so that no test can touch a user's networks."""
    folder = tmp_path_factory.mktemp("a hôme")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CTN_HOME", str(folder))
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        yield folder
        PrivateServer().stop()


@pytest.fixture(scope="session")
def run():
    """Run a ctn command line, check its exit status, and return click's result (`stdout`,
    `stderr`).
    """

    def run(line, *more, status=0, input=None):
        result = CliRunner().invoke(
            main, [*shlex.split(line), *map(str, more)], input, catch_exceptions=False
        )
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def write(tmp_path):
    """Write text or bytes to a new file, and return its path."""

    def write(content, name="corpus.txt"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="session")
def store(home):
    """The store on the test run's private Neo4j, which is started on first use."""
    with ctn.connect() as store:
        yield store


@pytest.fixture
def empty_store(store):
    """The store, with nothing in it."""
    store.cypher("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")
    return store


@pytest.fixture(autouse=True)
def _notices():
    """Undo what the command line does to the logger, so that caplog sees it."""
    log.handlers, log.propagate = [], True
    log.setLevel("NOTSET")

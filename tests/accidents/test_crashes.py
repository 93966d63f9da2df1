"""Kill the client or the server, or press Ctrl-C, at a random moment of a write. --rounds sets how often."""

import json
import multiprocessing
import os
import random
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

import ctn
from ctn.server.private import PrivateServer
from tests.accidents.victim import run_command
from tests.helpers import contents, network_of, node_count, state_of, written

WRITES = {
    "build": "build more.ptb -n new --brackets bare",
    "append in place": "build more.ptb -n n --append --brackets bare",
    "append staged": "build much.ptb -n n --append --brackets bare",
    "replace": "build more.ptb -n n --replace --brackets bare",
    "drop": "drop n --yes",
    "train": "train lon --replace --seed 1 -n n",
    "compare": "compare w1 --top 0 -n n",
    "import": "import other.ctn -n n --replace",
}

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")


def pytest_generate_tests(metafunc):
    """Rounds take the writes in turn. By default there are few in which the server dies, as each costs a restart."""
    if "harm" in metafunc.fixturenames:
        asked = metafunc.config.getoption("--rounds")
        defaults = {"kill the client": 8, "press Ctrl-C": 8, "kill the server": 2}
        metafunc.parametrize(
            ("harm", "turn"), [(harm, n) for harm, few in defaults.items() for n in range(asked or few)]
        )


def random_trees(seed, count):
    chance = random.Random(seed)
    return [
        (f"w{chance.randrange(60)}", (f"w{chance.randrange(60)}", f"w{chance.randrange(60)}")) for _ in range(count)
    ]


class Scene:
    """A stored network with a model and scores, and what each write would make of it."""

    def __init__(self, folder):
        self.folder, self.outcomes = folder, {}
        self.original, other = network_of(random_trees(0, 150)), network_of(random_trees(3, 150))
        for network in (self.original, other):
            ctn.train(network, "lon")
            ctn.compare(network, "w1", top=3)
        other.export(folder / "other.ctn")
        (folder / "more.ptb").write_text("\n".join(map(written, random_trees(1, 150))))
        (folder / "much.ptb").write_text("\n".join(map(written, random_trees(2, 250))))
        self.forks = multiprocessing.get_context("forkserver")
        self.forks.set_forkserver_preload(["tests.accidents.victim"])

    def reset(self):
        with ctn.connect() as store:
            store.save(self.original, "n", replace=True)
            store.save(network_of(["(a b)"]), "new", replace=True)
            store.drop("new")
            return node_count(store)

    def start(self, write):
        begun = self.forks.Event()
        victim = self.forks.Process(target=run_command, args=(WRITES[write], self.folder, dict(os.environ), begun))
        victim.start()
        assert begun.wait(120)
        return victim

    def outcome(self, write):
        """Return the state after an undisturbed write, and how long that takes."""
        if write not in self.outcomes:
            self.reset()
            victim = self.start(write)
            started = time.monotonic()
            victim.join()
            seconds = time.monotonic() - started
            assert victim.exitcode == 0, (self.folder / "stderr").read_text()
            with ctn.connect() as store:
                self.outcomes[write] = state_of(store), seconds
        return self.outcomes[write]


@pytest.fixture(scope="module")
def scene(store, tmp_path_factory):
    store.cypher("MATCH (n) CALL (n) { DETACH DELETE n } IN TRANSACTIONS")
    return Scene(tmp_path_factory.mktemp("scene"))


def test_a_write_happens_whole_or_not_at_all(scene, home, harm, turn):
    write = list(WRITES)[(turn + 2) % len(WRITES)]
    after, seconds = scene.outcome(write)
    chance = random.Random(f"{harm} {turn}")
    while True:  # until the harm comes before the write has ended
        clean = scene.reset()
        server = psutil.Process(PrivateServer().status()["pid"])
        victim = scene.start(write)
        victim.join(seconds := chance.uniform(0, seconds))
        if victim.exitcode is None:
            break
    if harm == "kill the server":
        server.kill()
    else:
        with suppress(ProcessLookupError):
            os.kill(victim.pid, signal.SIGKILL if harm == "kill the client" else signal.SIGINT)
    victim.join(120)
    assert victim.exitcode is not None
    assert "Traceback" not in (scene.folder / "stderr").read_text()

    with ctn.connect() as store:
        state = state_of(store)
        if state not in ({"n": contents(scene.original)}, after):  # a dead client's last commit may be landing
            state = state_of(store)
        assert state in ([after] if victim.exitcode == 0 else [{"n": contents(scene.original)}, after])
        assert [store.network(name).faults() for name in state] == [[]] * len(state)
        assert scene.reset() == clean
        assert len(list((home / "models" / store.network("n").header.uid).iterdir())) == 1


def test_a_full_disk_loses_nothing(tmp_path, monkeypatch, run, write):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("needs the right to mount a small disk")
    monkeypatch.setenv("CTN_HOME", str(disk))
    try:
        run("build - -n n", input="(a b)")
        before = run("info --format json").stdout
        with pytest.raises(OSError, match="No space"):
            (disk / "filler").write_bytes(bytes(64 << 20))
        corpus = write("\n".join(map(written, random_trees(0, 3000))))
        for command in (
            ["train", "lon"],
            ["build", corpus, "-n", "n", "--append"],
            ["build", corpus, "-n", "n", "--replace"],
        ):
            assert "space" in run("", *command, status=1).stderr.splitlines()[-1]
        (disk / "filler").unlink()
        assert run("info --format json").stdout == before
        run("check")
        assert json.loads(run("build -n n --append --format json", corpus).stdout)[0]["sentences"] == 3001
    finally:
        PrivateServer().stop()
        subprocess.run(["umount", "--lazy", disk], check=True)

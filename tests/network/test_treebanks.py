from ctn import Network


def test_everyday_instruments_are_found(shared):
    network = Network.from_files(sorted((shared / "treebanks").glob("*.conllu.gz")))
    assert "pencil" in list(network.query("write letter", role="with", top=3)["word"])
    assert "knife" in list(network.query("cut bread", role="with", top=5)["word"])


def test_a_treebank_with_traces_and_function_tags(shared, caplog):
    network = Network.from_files(shared / "treebanks" / "craft.ptb.gz")
    assert network.corpus.size > 30_800
    assert not caplog.records
    assert not any(word.startswith("*t*") for word in network.structure.words)
    assert "gene" in list(network.query("express", role="object")["word"])

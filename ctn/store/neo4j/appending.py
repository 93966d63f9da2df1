"""Adding text to a stored network."""

import numpy as np

from ctn.corpora.corpus import Corpus
from ctn.corpora.encoding import join
from ctn.corpora.recipe import shape_of
from ctn.corpora.repeats import repeated_file
from ctn.network.structure import Structure
from ctn.store.neo4j import arrays, cypher, room
from ctn.store.neo4j.building import stage_arrays, stage_build
from ctn.store.neo4j.comparing import StoredGraph
from ctn.store.neo4j.header import Header
from ctn.store.neo4j.tables import Tables
from ctn.store.neo4j.writer import Writer
from ctn.util.errors import InputError
from ctn.util.garbage_collection import rare_collections
from ctn.util.progress import log, progress


def check_settings(header: Header, keep: str, language: str, shape: object) -> None:
    """Refuse text that is read otherwise than the network's own was."""
    if (keep, language) != (header.keep, header.language):
        raise InputError(
            f"The network {header.name!r} keeps {header.keep} words in language {header.language!r}, and more text "
            "must be read the same way. Leave out --all-words, --as-written and --language."
        )
    if shape != (own := shape_of(header.steps)):
        raise InputError(f"The network {header.name!r} has {own} trees, and so must more text. Leave out --trees.")


def append(writer: Writer, corpus: Corpus, *, again: bool) -> None:
    """Add a corpus to the writer's network, unless that has it and it is not wanted `again`. Models and scores stay."""
    header = writer.existing()
    check_settings(header, corpus.keep, corpus.language, shape_of(corpus.recipe))
    old = arrays.mapped_structure(writer.database.run, header)
    if not again and (file := repeated_file(old.corpus, corpus)):
        raise InputError(
            f"{file}: the network {header.name!r} has sentences of this file already, and would count them twice. "
            "Leave it out, build anew with --replace, or pass --again if that is what you want."
        )
    whole = Structure.of(join([old.corpus, corpus], header.keep, header.language))
    if len({step.rules for step in whole.corpus.recipe}) > 1:
        log.warning(
            "The reading rules differ: an earlier ctn read part of %r, and may have given the same sentence other "
            "lemmas and roles. For one set of rules, build it anew from all its files.",
            header.name,
        )
    whole.derive_digests(old)
    in_place = room.fits_one_transaction(writer.database, corpus)
    room.check_room(writer.database, whole, old if in_place else None)
    if in_place:
        new = stage_arrays(writer, header, whole)
        _add_in_place(StoredGraph(writer.run, Tables(header, whole)), old, corpus)
    else:
        new = stage_build(writer, whole, header.uid)
        writer.run(cypher.MOVE_SCORES, uid=new.uid, build=new.build)
    for statement in cypher.MARK_STALE:
        writer.run(statement, uid=header.uid)
    writer.point_at(new)


@rare_collections()
def _add_in_place(graph: StoredGraph, old: Structure, added: Corpus) -> None:
    """Update what the added text touches. Strings, sentences and phrases keep their order, and new ones follow."""
    tables, whole = graph.tables, graph.tables.structure
    corpus, slots = whole.corpus, whole.slots
    words = whole.nodes[[corpus.lexicon.index[word] for word in added.lexicon.words]]
    is_added = np.fromiter(map(added.lexicon.forms.__contains__, tables.form_names), bool)
    counts, earlier = whole.arrays["phrase_counts"], old.arrays["phrase_counts"]
    phrases = np.flatnonzero(counts != np.pad(earlier, (0, len(counts) - len(earlier)))) + tables.phrases.nodes.start
    sentences = np.unique(corpus.arrays["order"][old.corpus.size :])
    # A string that has only now become a word gets links for its earlier frames too.
    new = np.setdiff1d(whole.arrays["words"], old.arrays["words"])
    filled = slots.arrays["slots.heads"][slots.owners[np.isin(slots.fillers.values, new)]]
    heads = np.unique(whole.nodes[np.concatenate([corpus.frames.take(sentences).values[::3], new, filled])])
    touched = (
        (tables.words, words),
        (tables.forms, np.flatnonzero(is_added) + tables.forms.nodes.start),
        (tables.phrases, phrases),
        (tables.sentences, sentences + tables.sentences.nodes.start),
        (tables.parts, phrases),
        (tables.roots, sentences + tables.sentences.nodes.start),
        (tables.fills, heads[heads >= 0]),
    )
    with progress(f"Adding to {tables.header.name}", len(touched)) as advance:
        graph.find_words()
        for table, nodes in touched:
            graph.update(table, nodes)
            advance(1)

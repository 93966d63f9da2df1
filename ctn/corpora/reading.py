"""From files and folders to a corpus."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from os import PathLike
from pathlib import Path

from ctn.corpora.brackets import COMMENT
from ctn.corpora.conllu import read_conllu
from ctn.corpora.constituents import read_brackets
from ctn.corpora.corpus import Corpus
from ctn.corpora.files import File, Lines, Source, display, read_lines
from ctn.corpora.options import Reading
from ctn.corpora.sentence import Parse
from ctn.errors import InputError
from ctn.progress import log, progress

Reader = Callable[[Lines, Source, Reading], Iterator[Parse]]

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")
_BY_SUFFIX: dict[str, Reader] = dict.fromkeys((".conllu", ".conll"), read_conllu)
_BY_SUFFIX |= dict.fromkeys((".ptb", ".mrg", ".psd", ".tree", ".trees", ".parse", ".parsed"), read_brackets)
_CONLLU_ROW = re.compile(r"\d[\d.-]*\t.*\t")


def read_corpus(paths: File | Iterable[File], reading: Reading | None = None) -> Corpus:
    """Return the corpus in files or folders of bracketed trees or CoNLL-U; ``-`` is standard input."""
    reading = reading or Reading()
    corpus = Corpus(reading.keep, reading.language)
    files = [
        file for path in ([paths] if isinstance(paths, str | PathLike) else paths) for file in corpus_files(path, reading)
    ]
    if not files:
        raise InputError("No corpus was given. Name a file of bracketed trees or CoNLL-U.")
    with progress(f"Reading {len(files)} file(s)", len(files)) as advance:
        for file in files:
            corpus.add(_read(read_lines(file, reading.encoding), file, reading))
            advance(1)
    if not corpus.size:
        raise InputError(
            f"{display(files[0])}: no sentence has a word left. Mend the faulty ones, or keep function words with "
            "--all-words."
        )
    return corpus


def corpus_of(lines: Iterable[str], name: str = "<generated>", reading: Reading | None = None) -> Corpus:
    """Return the corpus in lines of text, such as the trees of an artificial corpus."""
    reading = reading or Reading()
    numbered = enumerate((line + "\n" for line in lines), 1)
    return Corpus(reading.keep, reading.language).add(_read(numbered, name, reading))


def default_name(paths: Sequence[File]) -> str:
    """Return the name that a network takes from its first file."""
    if not paths or str(paths[0]) == "-":
        raise InputError("This corpus has no file to be named after. Give the network a name with -n.")
    return plain_name(paths[0]).stem


def plain_name(path: File) -> Path:
    """Return a file's name without its folder and without the ending of a compressed file."""
    name = Path(Path(path).name or Path(path).resolve().name)
    return Path(name.stem) if name.suffix.lower() in _COMPRESSED else name


def corpus_files(path: File, reading: Reading) -> list[File]:
    """Return a file as itself, and a folder as its corpus files. A treebank's README and licence are not."""
    folder = Path(path)
    if str(path) == "-" or not folder.is_dir():
        return [path]
    visible = [
        file
        for file in sorted(folder.rglob("*"))
        if file.is_file() and not any(part.startswith(".") for part in file.relative_to(folder).parts)
    ]
    files = [file for file in visible if _holds_trees(file, reading)]
    if not files:
        raise InputError(f"{path}: this folder holds no bracketed trees or CoNLL-U. Name one that does.")
    if others := [file.name for file in sorted(set(visible) - set(files))]:
        log.warning("%s: left out %d file(s) that hold no trees: %s.", path, len(others), ", ".join(others[:5]))
    return list(files)


def _holds_trees(file: Path, reading: Reading) -> bool:
    suffix = plain_name(file).suffix.lower()
    if suffix in ("", ".txt"):
        return _sniff(read_lines(file, reading.encoding))[0] is not None
    return suffix in _BY_SUFFIX


def _sniff(lines: Lines) -> tuple[Reader | None, int | None, Lines]:
    """Return the reader that the first line of content asks for, that line's number, and all the lines again."""
    seen = []
    for number, line in lines:
        seen.append((number, line))
        if (text := line.strip()) and not text.startswith(COMMENT):
            reader = read_brackets if text[0] in "()" else read_conllu if _CONLLU_ROW.match(text) else None
            return reader, number, chain(seen, lines)
    return None, None, iter(seen)


def _read(lines: Lines, file: File, reading: Reading) -> Iterator[Parse]:
    source = Source(display(file), reading.skip_bad)
    reader, first, lines = _sniff(lines)
    if first is None:
        source.fault(1, "this file is empty", "Give a file of bracketed trees or CoNLL-U")
        return
    reader = reader or _BY_SUFFIX.get(plain_name(file).suffix.lower())
    if reader is None:
        raise InputError(
            f"{source.name}:{first}: this is neither a bracketed tree nor CoNLL-U. "
            "Parse the text first, or put # before a line that is a title."
        )
    for parse in reader(lines, source, reading):
        if not parse.sentence.tree:
            source.skipped["sentence(s) with no word left"] += 1
        yield parse
    source.report()

"""Running the parser and the corpus's rules on a text that has some word in its blank."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ctn.corpora.corpus import Corpus
from ctn.corpora.grammar.lemmas import lemma_of
from ctn.corpora.options import Reading
from ctn.corpora.readers.conllu import read_conllu
from ctn.corpora.readers.source import Source
from ctn.corpora.readers.text.spacy_model import check_installed, parse_texts
from ctn.corpora.sentence import Word, fold
from ctn.cues.attachment import PLAIN_PREPOSITIONS, belongs_to_noun, is_particle
from ctn.cues.by_parser.frames import ParsedSentence, roles_in
from ctn.cues.by_parser.spacy_import import import_spacy
from ctn.cues.cue import GAP, VERB
from ctn.cues.lookup import NOUNS, WordLookup
from ctn.cues.names import looks_like_name, named, remarks_on_persons
from ctn.cues.reading import BLANK_TAGS, NOUN, CueReading, CueWord
from ctn.cues.sentences import without_braces
from ctn.cues.spellings import straightened

PARSER_VARIABLE = "CTN_PARSER"
"""Names another parser for cues, or the folder of one: a recipe holds no folder's path."""

# The columns of CoNLL-U
_ID = 0
_FORM = 1
_LEMMA = 2
_TAG = 3
_HEAD = 6
_LABEL = 7

_SENTENCE_BREAK = re.compile(r"(?<!\bMr)(?<!\bMs)(?<!\bDr)(?<!\bMrs)(?<!\bSt)[.!?][\"')]* +\S")
_CONTRACTED = re.compile(r"n't|'(s|m|d|re|ve|ll)")

_Row = list[str]
"""The cells of one token."""
_Table = list[_Row]
"""The rows of one sentence."""


class FilledSentence(NamedTuple):
    """A text with a word in its blank. If it has no blank, it is all `before`."""

    before: str
    word: str = ""
    after: str = ""


class Parsed(NamedTuple):
    """The word in the blank as it is stored, its part of speech, and the reading that it gave.

    `is_clause` says whether the sentence then has a main verb.
    """

    word: str
    tag: str
    reading: CueReading
    is_clause: bool


class SentenceParser:
    """Parses sentences as a network's own text was parsed, or as text in its language would be."""

    def __init__(self, lookup: WordLookup) -> None:
        self.lookup = lookup
        corpus = lookup.structure.corpus
        self._options = Reading(keep=corpus.keep, language=corpus.language)

        self._name = os.environ.get(PARSER_VARIABLE) or _parser_of(corpus, self._options)

    def parse(self, sentences: Sequence[FilledSentence]) -> list[Parsed]:
        """Return the reading of each text. A parser that is not installed is refused."""
        check_installed(self._name)
        import_spacy(self._name)
        cleaned = [_cleaned(sentence) for sentence in sentences]

        # The parser finds sentences where there are none, so let it look only if there is a stop.
        batches: dict[bool, list[FilledSentence]] = {True: [], False: []}
        for sentence in dict.fromkeys(cleaned):
            is_one_sentence = _SENTENCE_BREAK.search("".join(sentence)) is None
            batches[is_one_sentence].append(sentence)

        parsed = {}
        for is_one_sentence, batch in batches.items():
            texts = ["".join(sentence) for sentence in batch]
            tables = _rows_by_text(self._name, texts, is_one_sentence)
            for sentence, its_tables in zip(batch, tables, strict=True):
                parsed[sentence] = self._read(sentence, its_tables)
        return [parsed[sentence] for sentence in cleaned]

    def _read(self, filled: FilledSentence, tables: list[_Table]) -> Parsed:
        """Return the reading of a text, from the rows of each of its sentences."""
        blank_row = _row_of_blank(filled, tables)
        tag = ""
        stored_word = ""
        if blank_row is not None:
            tag = blank_row[_TAG].lower()
            stored_word = self._word_of_row(blank_row, tag)
            blank_row[_LEMMA] = GAP  # so that the frames name the blank

        sentences = [self._sentence(rows, blank_row) for rows in tables]
        with_blank = [sentence for sentence in sentences if sentence.blank is not None]
        main_sentence = with_blank[0] if with_blank else sentences[-1]
        role, roles = roles_in(main_sentence)

        # A word counts once: in its role if it has one, and otherwise where it first stands.
        words: dict[str, CueWord] = {}
        contractions = []
        for sentence in sentences:
            own_roles = roles if sentence is main_sentence else {}
            for word in self._cue_words(sentence, own_roles):
                if word.word not in words or word.role:
                    words[word.word] = word
            contractions += _remarks_on_contractions(sentence)

        pos = NOUN if tag in NOUNS else tag
        reading = CueReading(
            words=tuple(words.values()),
            role=role,
            pos=pos if pos in BLANK_TAGS else None,
            is_sentence=True,
            remarks=(*remarks_on_persons(words.values()), *contractions),
        )
        is_clause = main_sentence.root.pos in (VERB, "aux")
        return Parsed(stored_word, tag, reading, is_clause)

    def _sentence(self, rows: _Table, blank_row: _Row | None) -> ParsedSentence:
        """Pass a sentence through the reader of CoNLL-U, and so through the rules of grammar."""
        blank = next((index for index, row in enumerate(rows) if row is blank_row), None)
        if blank is not None:
            self._attach_to_verb(rows, rows[blank])
            self._join_particle(rows, rows[blank])

        lines = ["\t".join(row) + "\n" for row in rows]
        (parse,) = read_conllu(enumerate(lines, start=1), Source("the cue"), self._options)

        typed_forms = [row[_FORM] for row in rows]
        heads = [int(row[_HEAD]) - 1 for row in rows]  # CoNLL-U counts from 1
        return ParsedSentence(parse, typed_forms, heads, blank)

    def _attach_to_verb(self, rows: _Table, blank_row: _Row) -> None:
        """Move the blank's preposition from a verb's object to the verb, as `attachment` says."""
        # These are the labels of spaCy's English: blank -pobj-> with -prep-> letter -dobj-> write
        chain = [blank_row]
        for label in ("pobj", "prep", "dobj"):
            if chain[-1][_LABEL] != label:
                return
            chain.append(_head_row(rows, chain[-1]))
        _, preposition_row, noun_row, verb_row = chain

        preposition = fold(preposition_row[_FORM])
        noun = self._word_of_row(noun_row, NOUN)
        verb = self._word_of_row(verb_row, VERB)
        is_plain = preposition in PLAIN_PREPOSITIONS
        if is_plain and not belongs_to_noun(self.lookup, verb, noun, preposition):
            preposition_row[_HEAD] = noun_row[_HEAD]

    def _join_particle(self, rows: _Table, blank_row: _Row) -> None:
        """Make the blank the object of a verb with a particle, where `attachment` says so."""
        # The parser may have: blank -pobj-> on -prep-> put, or blank -dobj-> put <-prep- on
        if blank_row[_LABEL] not in ("pobj", "dobj"):
            return
        verb_row = _head_row(rows, blank_row)
        if blank_row[_LABEL] == "pobj":
            verb_row = _head_row(rows, verb_row)
        following_rows = rows[int(verb_row[_ID]) : int(blank_row[_ID]) - 1]
        if not following_rows or following_rows[0][_LABEL] != "prep":
            return
        particle_row = following_rows[0]
        if blank_row[_HEAD] not in (verb_row[_ID], particle_row[_ID]):
            return

        # In "the book that she put on the ___", the object is the noun on which the verb depends.
        dependents = [row for row in rows if row[_HEAD] == verb_row[_ID] and row is not blank_row]
        has_object = any(row[_LABEL] in ("dobj", "nsubjpass") for row in dependents)
        if has_object or verb_row[_LABEL] in ("relcl", "acl"):
            return
        verb = self._word_of_row(verb_row, VERB)
        if is_particle(self.lookup, verb, fold(particle_row[_FORM])):
            particle_row[_LABEL] = "prt"
            blank_row[_LABEL] = "dobj"
            blank_row[_HEAD] = verb_row[_ID]

    def _cue_words(self, sentence: ParsedSentence, roles: dict[str, str]) -> Iterator[CueWord]:
        """Yield a sentence's content words, and the pronouns that have a role."""
        for index, word in enumerate(sentence.parse.words):
            role = roles.get(word.name)
            if index == sentence.blank or _is_degree_of_blank(sentence, index):
                continue
            if self._is_name(sentence, index):
                if not role and word.form.endswith("."):
                    continue  # the title in "Dr. Smith"
                yield named(self.lookup, word.name, role)
            elif word.kept:
                yield CueWord(self._stored(word), role)
            elif role and word.pos == "pron":
                yield CueWord(word.name, role, "pronoun")

    def _is_name(self, sentence: ParsedSentence, index: int) -> bool:
        words = sentence.parse.words
        word = words[index]
        has_capital = sentence.typed_forms[index].istitle()
        if word.pos not in NOUNS or not has_capital or self._options.keep != "content":
            return False
        if index > 0 and words[index - 1].pos == "det":
            return False  # "the Titanic"

        # The tagger takes some names that start a sentence for common nouns.
        return word.pos == "propn" or (index == 0 and looks_like_name(self.lookup, word.form))

    def _word_of_row(self, row: _Row, tag: str) -> str:
        """Return the stored word for a row."""
        form = row[_FORM]
        lemma = row[_LEMMA]
        if lemma == "_":
            lemma = lemma_of(form, self.lookup.language, tag)
        return self._stored(Word(fold(form), fold(lemma), tag, kept=True))

    def _stored(self, word: Word) -> str:
        """Return the network's spelling of a word, which a treebank may lemmatise otherwise."""
        lookup = self.lookup
        if word.name in lookup.words:
            return word.name

        # If the network lacks *hang out*, it may still have *hang*.
        form = word.form.split()[0]
        if not lookup.is_known(form):
            return word.name
        stored_word = lookup.candidate(form, pos=word.pos).text
        return stored_word if stored_word in lookup.words else word.name


def _parser_of(corpus: Corpus, options: Reading) -> str:
    """Return the parser that last read text for a corpus, or else the usual one."""
    names = [step.parser["name"] for step in corpus.recipe if step.parser]
    return names[-1] if names else options.parser_name


def _cleaned(sentence: FilledSentence) -> FilledSentence:
    """Return a text with single spaces and straight quotes, and without braces."""
    parts = [re.sub(r"\s+", " ", without_braces(straightened(part))) for part in sentence]
    before, word, after = parts
    return FilledSentence(before.lstrip(), word.strip(), after.rstrip())


def _rows_by_text(parser: str, texts: list[str], whole: bool) -> list[list[_Table]]:
    """Return the parser's cells, by text, sentence and token."""
    if not texts:
        return []
    tables: list[list[_Table]] = [[] for _ in texts]
    for line in parse_texts(parser, texts, whole).split("\n"):
        if line.startswith("# passage = "):
            rows: _Table = []
            text_index = int(line.split()[-1])
            tables[text_index].append(rows)
        elif line and not line.startswith("#"):
            rows.append(line.split("\t"))
    return tables


def _head_row(rows: _Table, row: _Row) -> _Row:
    return rows[int(row[_HEAD]) - 1]  # CoNLL-U counts from 1


def _row_of_blank(filled: FilledSentence, tables: list[_Table]) -> _Row | None:
    """Return the row of the word in the blank. Of several words, as in "ice cream", the last."""
    if not filled.word:
        return None

    # Tokens have all of a text's characters but its spaces, so count those.
    characters_left = len((filled.before + filled.word).replace(" ", ""))
    for rows in tables:
        for row in rows:
            characters_left -= len(row[_FORM].strip())
            if characters_left <= 0:
                return row
    return None


def _is_degree_of_blank(sentence: ParsedSentence, index: int) -> bool:
    """Tell whether a word is an adverb just before the blank that it grades: "very ___"."""
    if sentence.blank != index + 1:
        return False
    words = sentence.parse.words
    return words[index].pos == "adv" and words[index + 1].pos == "adj"


def _remarks_on_contractions(sentence: ParsedSentence) -> list[str]:
    words = sentence.parse.words
    remarks = []
    for index in range(1, len(words)):
        host = words[index - 1]
        clitic = words[index]
        is_possessive = clitic.form == "'s" and clitic.pos == "part"
        if _CONTRACTED.fullmatch(clitic.form) and not is_possessive:
            remarks.append(f"{host.form}{clitic.form} is read as {host.name} + {clitic.name}")
    return remarks

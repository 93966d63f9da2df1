"""The Cypher that reads and writes networks. docs/graph.md describes the graph.

Every node's `key` starts with a random prefix that only its :Network node knows. That is how ctn tells its own nodes
from other people's, and the current build of a network from one that is being written or swept away.
"""

from collections.abc import Callable, Iterable

KEYED = ("Cue", "Model", "Sentence", "Form", "Phrase", "Word", "CtnArray")
"""The labels of nodes with a key, in an order of deletion that never leaves a hub with many links to cut."""

SCHEMA = {
    "ctn_lock": "CREATE CONSTRAINT ctn_lock IF NOT EXISTS FOR (n:CtnLock) REQUIRE n.name IS UNIQUE",
    **{
        f"ctn_{label.lower()}": f"CREATE INDEX ctn_{label.lower()} IF NOT EXISTS FOR (n:{label}) ON (n.key)"
        for label in KEYED
    },
}
ONLINE_INDEXES = """
SHOW INDEXES YIELD name, state, owningConstraint
WHERE state = 'ONLINE' AND (name <> 'ctn_lock' OR owningConstraint IS NOT NULL) RETURN name"""
DROP_LOCK_INDEX = "DROP INDEX ctn_lock IF EXISTS"
AWAIT_INDEXES = "CALL db.awaitIndexes(86400)"
INDEXES = "SHOW INDEXES YIELD name, type WHERE type <> 'LOOKUP' RETURN name"
ANY_NODE = "MATCH (n) RETURN 1 LIMIT 1"
HEAP = """
CALL dbms.queryJmx('java.lang:type=Memory') YIELD attributes
RETURN attributes.HeapMemoryUsage.value.properties.max"""

# --- Networks

_NETWORK = "MATCH (n:Network {name: $name}) WHERE n.ctn_version IS NOT NULL"
NETWORKS = "MATCH (n:Network) WHERE n.ctn_version IS NOT NULL RETURN properties(n) AS n ORDER BY n.name"
NETWORK = f"{_NETWORK} RETURN properties(n) AS n"
# Taking the write lock waits for a commit that is half applied. This is always rolled back.
SETTLED_NETWORK = f"{_NETWORK} SET n.name = $name RETURN properties(n) AS n"
CREATE_NETWORK = "CREATE (n:Network) SET n = $properties"
UPDATE_NETWORK = f"{_NETWORK} SET n = $properties"
DELETE_NETWORK = f"{_NETWORK} DETACH DELETE n"

# --- Writers' lock and leftovers

# Until this transaction ends, another that creates the same node waits on the uniqueness constraint.
LOCK = "CREATE (lock:CtnLock {name: $lock}) DELETE lock"
MARK_LEFTOVER = "CREATE (:CtnLeftover {network: $name, prefix: $prefix})"
UNMARK_LEFTOVER = "MATCH (mark:CtnLeftover {prefix: $prefix}) DELETE mark"
LEFTOVERS = "MATCH (mark:CtnLeftover {network: $name}) RETURN mark.prefix, mark.later"
LEAVE_FOR_LATER = "MATCH (mark:CtnLeftover) WHERE mark.prefix IN $prefixes SET mark.later = true"


def _per_label(statement: Callable[[str], str]) -> dict[str, str]:
    return {label: statement(label) for label in KEYED}


SWEEP = _per_label(
    lambda label: (
        f"""
    MATCH (n:{label}) WHERE n.key STARTS WITH $prefix
    CALL (n) {{ DETACH DELETE n }} IN TRANSACTIONS OF {20 if label in ("Cue", "CtnArray") else 10_000} ROWS"""
    )
)

# --- The rows of tables.py. Each column is a parameter, which costs both sides less than a list or a map for each row.


def _values(columns: Iterable[str]) -> str:
    return ", ".join(f"{name}: ${name}[row]" for name in columns)


def _link(kind: str, outward: bool, properties: str = "") -> str:
    link = f"-[link:{kind} {{{properties}}}]-"
    return f"(near){link}>(far)" if outward else f"(near)<{link}(far)"


def create_nodes(label: str, columns: Iterable[str]) -> str:
    return f"""
    UNWIND range(0, size($key) - 1) AS row
    CREATE (n:{label} {{network: $network, {_values(columns)}}})
    RETURN collect(id(n))"""


def create_links(kind: str, outward: bool, columns: Iterable[str]) -> str:
    return f"""
    UNWIND range(0, size($near) - 1) AS row
    MATCH (near) WHERE id(near) = $near[row]
    MATCH (far) WHERE id(far) = $far[row]
    CREATE {_link(kind, outward, _values(columns))}"""


def set_properties(of_nodes: bool, columns: Iterable[str]) -> str:
    return f"""
    UNWIND range(0, size($ids) - 1) AS row
    MATCH {"(it)" if of_nodes else "()-[it]->()"} WHERE id(it) = $ids[row]
    SET it += {{{_values(columns)}}}"""


# Long results come as lists: the driver spends far more on a row than on a list's item.


def read_nodes(label: str, columns: Iterable[str]) -> str:
    values = "".join(f"n.{name}, " for name in columns)
    return f"UNWIND $keys AS key MATCH (n:{label} {{key: key}}) RETURN collect([{values}id(n)])"


def read_links(kind: str, outward: bool, columns: Iterable[str]) -> str:
    values = "".join(f"link.{name}, " for name in columns)
    return f"""
    UNWIND $ids AS id MATCH (near) WHERE id(near) = id
    CALL (near) {{ MATCH {_link(kind, outward)} RETURN [id(near), id(far), {values}id(link)] AS row }}
    RETURN collect(row)"""


COUNT = _per_label(lambda label: f"MATCH (n:{label}) WHERE n.key STARTS WITH $prefix RETURN count(n)")
CREATE_CHUNKS = "UNWIND $rows AS row CREATE (chunk:CtnArray) SET chunk = row"

# --- Appending

MOVE_SCORES = """
MATCH (cue:Cue)-[old:SCORES]->(before:Word) WHERE cue.key STARTS WITH $uid
MATCH (word:Word {key: $build + substring(before.key, size($build))})
CREATE (cue)-[new:SCORES]->(word) SET new = properties(old)
DELETE old"""
MARK_STALE = (
    "MATCH (model:Model) WHERE model.key STARTS WITH $uid SET model.stale = model.digest <> ''",
    "MATCH (cue:Cue)-[scores:SCORES]->() WHERE cue.key STARTS WITH $uid SET scores.stale = scores.digest <> ''",
)

# --- Models and scores

PUT_MODEL = "MERGE (model:Model {key: $properties.key}) SET model = $properties"
DELETE_MODEL = "MATCH (model:Model {key: $key}) DETACH DELETE model"
DELETE_MODELS_ARRAYS = "MATCH (chunk:CtnArray) WHERE chunk.key STARTS WITH $key DELETE chunk"
DELETE_MODELS_SCORES = (
    "MATCH (cue:Cue)-[scores:SCORES {model: $model}]->() WHERE cue.key STARTS WITH $uid DELETE scores"
)
DELETE_EMPTY_CUES = "MATCH (cue:Cue) WHERE cue.key STARTS WITH $uid AND NOT (cue)--() DELETE cue"
PUT_SCORES = """
UNWIND $sets AS entry
MERGE (cue:Cue {key: entry.cue.key}) SET cue = entry.cue
WITH cue, entry
CALL (cue, entry) { MATCH (cue)-[old:SCORES {model: entry.model}]->() DELETE old }
UNWIND entry.links AS link
MATCH (word:Word {key: link[0]})
CREATE (cue)-[new:SCORES]->(word) SET new = link[1]"""
SCORE = ("model", "asked", "score", "rank", "digest", "among", "pool")
"""The properties of a :SCORES link that a `SavedScore` has too."""
_SCORES = f"""
WITH cue, s, word ORDER BY s.model, s.rank, word.name
RETURN cue.words, cue.role, collect(s {{word: word.name, .{", .".join(SCORE)}}})"""
ALL_SCORES = f"MATCH (cue:Cue)-[s:SCORES]->(word:Word) WHERE cue.key STARTS WITH $uid {_SCORES}"
SCORED_MODELS = "MATCH (cue:Cue)-[s:SCORES]->() WHERE cue.key STARTS WITH $uid RETURN DISTINCT s.model"
SOME_SCORES = f"UNWIND $sets AS one MATCH (cue:Cue {{key: one[0]}})-[s:SCORES {{model: one[1]}}]->(word:Word) {_SCORES}"

# --- Reading

CHUNKS = "MATCH (chunk:CtnArray) WHERE chunk.key STARTS WITH $prefix RETURN chunk.start, chunk.size, chunk.data"
UNDER = _per_label(
    lambda label: (
        f"""
    UNWIND $prefixes AS prefix
    CALL (prefix) {{ MATCH (n:{label}) WHERE n.key STARTS WITH prefix RETURN collect(properties(n)) AS found }}
    RETURN found"""
    )
)

# --- The procedures

SWEEP_LATER = "CALL ctn.sweep()"
MODELS = "CALL ctn.models() YIELD name, format"
QUERY = "CALL ctn.query($name, $cue, $options) YIELD rank, word, score, together, note"
TERMS = "CALL ctn.terms($name, $cue, $word, $options) YIELD term, value"
EXPLAIN = """
UNWIND $words AS word
CALL ctn.explain($name, $cue, word, $options) YIELD term, numbers, share, logActivation, sentences
RETURN term, numbers, share, logActivation, sentences"""

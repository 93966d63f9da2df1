package ctn;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.neo4j.graphdb.Label;
import org.neo4j.graphdb.Node;
import org.neo4j.graphdb.Transaction;

/** A network as one call sees it. ctn/network/structure.py lists the arrays. Only the call's own thread may use it. */
record Structure(Transaction tx, String build, StoredArrays arrays) {
    private static final int DIGEST = 12;

    /** Node u's neighbours, in rising order, and their weights are at starts[u] to starts[u + 1]. */
    record Graph(int[] starts, int[] neighbours, double[] weights, double[] strengths) {
        int size() {
            return strengths.length;
        }
    }

    int[] ints(String name) {
        return arrays.ints(tx, name);
    }

    long[] longs(String name) {
        return arrays.longs(tx, name);
    }

    double[] doubles(String name) {
        return arrays.doubles(tx, name);
    }

    byte[] bytes(String name) {
        return arrays.bytes(tx, name);
    }

    Graph graph(String name) {
        return new Graph(ints(name + ".starts"), ints(name + ".neighbours"), doubles(name + ".weights"), doubles(name + ".strengths"));
    }

    int[] children(int node) {
        return node < words() ? new int[0] : row("children", node - words());
    }

    /** Returns a node and all below it, each with its parent on a shortest way up. */
    Map<Integer, Integer> below(int top) {
        Map<Integer, Integer> parents = new HashMap<>(Map.of(top, top));
        for (Deque<Integer> todo = new ArrayDeque<>(List.of(top)); !todo.isEmpty(); ) {
            int node = todo.remove();
            for (int child : children(node)) if (parents.putIfAbsent(child, node) == null) todo.add(child);
        }
        return parents;
    }

    /** Returns the size of the vocabulary, which holds the words, forms, tags and roles. */
    int strings() {
        return longs("vocabulary.starts").length - 1;
    }

    /** Returns the number of a role that the corpus must show. */
    int role(String role) {
        long[] table = longs("roles");
        return number("role", role, arrays.kept("all roles", () -> named(IntStream.range(0, table.length / 3).map(row -> (int) table[3 * row + 1]))));
    }

    Map<String, Integer> slotRoles() {
        return arrays.kept("roles of slots", () -> named(IntStream.of(ints("slots.roles"))));
    }

    /** Returns one row of an array of rows. */
    int[] row(String name, int index) {
        long[] starts = longs(name + ".starts");
        return Arrays.copyOfRange(ints(name), (int) starts[index], (int) starts[index + 1]);
    }

    /** Returns the number of words, which are the first nodes. */
    int words() {
        return ints("words").length;
    }

    String word(int node) {
        return text(ints("words")[node]);
    }

    /** Returns a word's node, or -1. The words are in the order of their code points, and so of their UTF-8 bytes. */
    int find(String word) {
        byte[] wanted = word.getBytes(StandardCharsets.UTF_8);
        for (int low = 0, high = words(); low < high; ) {
            int middle = (low + high) >>> 1, order = Arrays.compareUnsigned(utf8(ints("words")[middle]), wanted);
            if (order == 0) return middle;
            if (order < 0) low = middle + 1;
            else high = middle;
        }
        return -1;
    }

    /** Returns the words that the corpus shows in a role and mostly as a part of speech; null asks for neither. */
    IntStream having(String role, String pos) {
        int[] words = ints("words");
        IntStream nodes = IntStream.range(0, words.length);
        if (role != null) {
            long[] table = longs("roles");
            int wanted = role(role);
            boolean[] fills = new boolean[strings()];
            for (int row = 0; row < table.length; row += 3) fills[(int) table[row]] |= table[row + 1] == wanted;
            nodes = nodes.filter(node -> fills[words[node]]);
        }
        if (pos == null) return nodes;
        int[] tags = ints("word_pos");
        int wanted = number("part of speech", pos, arrays.kept("all tags", () -> named(IntStream.of(tags).filter(tag -> tag >= 0))));
        return nodes.filter(node -> tags[node] == wanted);
    }

    /** Returns the sentences that hold all these words. */
    int[] holding(int[] words) {
        return IntStream.of(words).mapToObj(word -> row("holders", word)).reduce(Structure::shared).orElseThrow();
    }

    /** Returns how often those of some sentences occur that hold a word. */
    long together(int[] sentences, int word) {
        long[] counts = longs("counts");
        return sentences.length == 0 ? 0 : IntStream.of(shared(sentences, row("holders", word))).mapToLong(one -> counts[one]).sum();
    }

    /** Returns the first of the shortest sentences that hold two words, which must share one. */
    int shortestWith(int word, int other) {
        long[] starts = longs("texts.starts");
        IntStream sentences = IntStream.of(holding(new int[] {word, other}));
        return sentences.reduce((best, one) -> starts[one + 1] - starts[one] < starts[best + 1] - starts[best] ? one : best).orElseThrow();
    }

    /** Returns what two sorted arrays share. */
    static int[] shared(int[] some, int[] others) {
        if (some.length > others.length) return shared(others, some);
        return IntStream.of(some).filter(number -> Arrays.binarySearch(others, number) >= 0).toArray();
    }

    /** Returns a node's identity in hexadecimal, which is the end of its key. */
    String digest(int node) {
        return hex("node_digests", node);
    }

    Node inGraph(int node) {
        return keyed(node < words() ? "Word" : "Phrase", digest(node));
    }

    String sentence(int index) {
        return (String) keyed("Sentence", hex("digests", index)).getProperty("name");
    }

    /** Digests are held as ints, since the bytes of a billion tokens' phrases would not fit one array. */
    private String hex(String array, int index) {
        ByteBuffer digest = ByteBuffer.allocate(DIGEST).order(ByteOrder.LITTLE_ENDIAN);
        digest.asIntBuffer().put(ints(array), DIGEST / 4 * index, DIGEST / 4);
        return HexFormat.of().formatHex(digest.array());
    }

    private Node keyed(String label, String digest) {
        Node found = tx.findNode(Label.label(label), "key", build + digest);
        if (found == null) throw new IllegalArgumentException("A node of this network is missing. Run `ctn check`.");
        return found;
    }

    Map<String, Integer> named(IntStream numbers) {
        Map<String, Integer> named = new TreeMap<>();
        numbers.distinct().forEach(number -> named.put(text(number), number));
        return named;
    }

    private static int number(String kind, String name, Map<String, Integer> known) {
        if (known.containsKey(name)) return known.get(name);
        String cure = known.size() > 25 ? "Give subject, object or a preposition that the corpus shows." : "Choose from " + String.join(", ", known.keySet()) + ".";
        throw new IllegalArgumentException("Unknown " + kind + " '" + name + "'. " + (known.isEmpty() ? "This corpus shows none." : cure));
    }

    String text(int number) {
        return new String(utf8(number), StandardCharsets.UTF_8);
    }

    private byte[] utf8(int number) {
        long[] starts = longs("vocabulary.starts");
        return Arrays.copyOfRange(bytes("vocabulary"), (int) starts[number], (int) starts[number + 1]);
    }
}

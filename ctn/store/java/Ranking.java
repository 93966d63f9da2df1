package ctn;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Scores candidates for a cue and puts them in order. */
public final class Ranking {
    public static final class Row {
        public Long rank;
        public String word;
        public Double score;
        public long together;
        public String note;
    }

    static long rounded(double score) {
        return (long) Math.rint(score * 1e9);
    }

    /** Returns the words outside the cue that have this role and part of speech; null asks for neither. */
    static List<String> candidates(Snapshot net, List<String> cue, String role, String pos) {
        return net.words.stream()
                .filter(word -> (role == null || word.roles().contains(role)) && (pos == null || pos.equals(word.pos())))
                .map(Snapshot.Word::name)
                .filter(name -> !cue.contains(name))
                .toList();
    }

    static List<Row> rank(Snapshot net, int[] cue, List<String> candidates, boolean fit, int top) {
        int[] nodes = candidates.stream().mapToInt(word -> net.index.getOrDefault(word, cue[0])).toArray();
        double[] scores = new double[nodes.length];
        List<double[]> spreads = IntStream.of(cue).parallel()
                .mapToObj(source -> new Spread(net, source, net.cuts(cue, source)).logActivation(nodes))
                .toList();
        List<Integer> order = new ArrayList<>();
        for (int place = 0; place < nodes.length; place++) {
            for (double[] logs : spreads) scores[place] += logs[place];
            if (holds(cue, nodes[place])) scores[place] = Double.NEGATIVE_INFINITY;
            if (fit && scores[place] > Double.NEGATIVE_INFINITY) {
                scores[place] -= (cue.length - 1) * Math.log(net.strengths[nodes[place]] / net.totalStrength);
            }
        }
        long[] keys = Arrays.stream(scores).mapToLong(Ranking::rounded).toArray(), sorted = keys.clone();
        Arrays.sort(sorted);
        for (int place = 0; place < nodes.length; place++) {
            if (top >= nodes.length || keys[place] >= sorted[nodes.length - top]) order.add(place);
        }
        order.sort(Comparator.<Integer>comparingLong(place -> ~keys[place]).thenComparing(candidates::get, Snapshot.BY_CODE_POINT));

        long[] together = net.together(cue);
        List<Row> rows = new ArrayList<>();
        for (int place : order.subList(0, Math.min(top, order.size()))) {
            Row row = new Row();
            rows.add(row);
            row.word = candidates.get(place);
            boolean known = net.index.containsKey(row.word);
            row.together = known ? together[nodes[place]] : 0;
            if (scores[place] > Double.NEGATIVE_INFINITY) {
                row.rank = (long) rows.size();
                row.score = scores[place];
            } else {
                row.note = known ? whyMissing(net, cue, nodes[place]) : "unknown word";
            }
        }
        return rows;
    }

    private static boolean holds(int[] cue, int node) {
        for (int word : cue) if (word == node) return true;
        return false;
    }

    private static String whyMissing(Snapshot net, int[] cue, int node) {
        if (holds(cue, node)) return "in the cue";
        int[] islands = net.islands();
        return IntStream.of(cue).allMatch(word -> islands[word] == islands[node]) ? "blocked by the cut" : "not connected";
    }
}

package ctn;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.neo4j.graphdb.GraphDatabaseService;
import org.neo4j.graphdb.Transaction;
import org.neo4j.logging.Log;
import org.neo4j.procedure.Context;
import org.neo4j.procedure.Description;
import org.neo4j.procedure.Mode;
import org.neo4j.procedure.Procedure;

/** Deletes the nodes of dropped networks while no client waits. store/neo4j/writer.py sweeps all other leftovers. */
public class Sweeper {
    private static final List<String> LABELS = List.of("Sentence", "Form", "Phrase", "Word", "CtnArray");
    private static final String MARKS = "MATCH (mark:CtnLeftover {later: true}) WHERE mark.prefix =~ '[0-9a-f]{16}'";
    private static final Executor THREAD = Executors.newSingleThreadExecutor(work -> {
        Thread thread = new Thread(work, "ctn sweeper");
        thread.setDaemon(true);
        return thread;
    });

    @Context
    public GraphDatabaseService database;

    @Context
    public Log log;

    @Procedure(name = "ctn.sweep", mode = Mode.WRITE)
    @Description("Goes on deleting the nodes of dropped networks, in the background.")
    public void sweep() {
        GraphDatabaseService swept = database;
        Log errors = log;
        THREAD.execute(() -> {
            try {
                String query = MARKS + " RETURN mark {.network, .prefix} AS mark";
                List<Map<String, Object>> marks = swept.executeTransactionally(query, Map.of(), rows -> rows.<Map<String, Object>>columnAs("mark").stream().toList());
                marks.forEach(mark -> sweep(swept, mark));
            } catch (RuntimeException error) {
                errors.warn("The nodes of a dropped network are left for later: " + error);
            }
        });
    }

    /** Holds the network's lock meanwhile, as a writer does. */
    private static void sweep(GraphDatabaseService database, Map<String, Object> mark) {
        try (Transaction writer = database.beginTx()) {
            writer.execute("CREATE (lock:CtnLock {name: $network}) DELETE lock", mark).close();
            for (String label : LABELS) {
                String rows = label.equals("CtnArray") ? "20" : "10000";
                String delete = " CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF " + rows + " ROWS";
                database.executeTransactionally("MATCH (n:" + label + ") WHERE n.key STARTS WITH $prefix" + delete, mark);
            }
            writer.execute(MARKS + " AND mark.prefix = $prefix DELETE mark", mark).close();
            writer.commit();
        }
    }
}

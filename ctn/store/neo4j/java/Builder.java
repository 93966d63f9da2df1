package ctn;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.neo4j.graphdb.Entity;
import org.neo4j.graphdb.Label;
import org.neo4j.graphdb.Node;
import org.neo4j.graphdb.Relationship;
import org.neo4j.graphdb.RelationshipType;
import org.neo4j.graphdb.Transaction;
import org.neo4j.procedure.Context;
import org.neo4j.procedure.Description;
import org.neo4j.procedure.Mode;
import org.neo4j.procedure.Name;
import org.neo4j.procedure.Procedure;

/**
 * Makes a batch of the nodes or links of ctn/store/neo4j/tables.py, from an array for each property.
 *
 * <p>These are the twins of create_nodes and create_links in ctn/store/neo4j/cypher/rows.py, which
 * serve where the plugin is not installed. They take the same parameters, but as one block of JSON.
 * That spares the driver and Cypher their work on every value. The block is declared as an Object,
 * since Cypher would turn a byte[] into a list of numbers and back.
 */
public class Builder {
    private static final ObjectMapper JSON = jsonParser();

    @Context
    public Transaction tx;

    /** Nodes of one label. The columns have each property's value in each row, or null. */
    record Nodes(String label, String network, Map<String, List<Object>> columns) {}

    /** Links of one type, between the nodes that have these ids. */
    record Links(String type, long[] starts, long[] ends, Map<String, List<Object>> columns) {}

    /** The one row of ctn.createNodes. */
    public static final class Created {
        public List<Long> ids = new ArrayList<>();
    }

    @Procedure(name = "ctn.createNodes", mode = Mode.WRITE)
    @Description("For ctn's own writes: makes a batch of nodes, and gives their ids.")
    public Stream<Created> createNodes(@Name("batch") Object batch) throws IOException {
        Nodes nodes = JSON.readValue((byte[]) batch, Nodes.class);
        Label label = Label.label(nodes.label);
        int rows = nodes.columns.get("key").size();
        Created created = new Created();
        for (int row = 0; row < rows; row++) {
            Node node = tx.createNode(label);
            node.setProperty("network", nodes.network);
            setProperties(node, nodes.columns, row);
            created.ids.add(node.getId());
        }
        return Stream.of(created);
    }

    @Procedure(name = "ctn.createLinks", mode = Mode.WRITE)
    @Description("For ctn's own writes: makes a batch of links.")
    public void createLinks(@Name("batch") Object batch) throws IOException {
        Links links = JSON.readValue((byte[]) batch, Links.class);
        RelationshipType type = RelationshipType.withName(links.type);
        for (int row = 0; row < links.starts.length; row++) {
            Node start = tx.getNodeById(links.starts[row]);
            Node end = tx.getNodeById(links.ends[row]);
            Relationship link = start.createRelationshipTo(end, type);
            setProperties(link, links.columns, row);
        }
    }

    /** Gives a node or a link its value of each column. A null stands for no value. */
    private static void setProperties(Entity entity, Map<String, List<Object>> columns, int row) {
        for (Map.Entry<String, List<Object>> column : columns.entrySet()) {
            Object value = column.getValue().get(row);
            if (value instanceof List<?> list) {
                entity.setProperty(column.getKey(), asArray(list));
            } else if (value != null) {
                entity.setProperty(column.getKey(), value);
            }
        }
    }

    /** Returns a list of strings or of integers as an array, which is how Neo4j stores one. */
    private static Object asArray(List<?> list) {
        if (list.isEmpty() || list.get(0) instanceof String) {
            return list.toArray(new String[0]);
        }
        long[] numbers = new long[list.size()];
        for (int index = 0; index < numbers.length; index++) {
            numbers[index] = (Long) list.get(index);
        }
        return numbers;
    }

    /** Returns a parser that takes strings of any length, and reads every integer as a Long. */
    private static ObjectMapper jsonParser() {
        StreamReadConstraints anyLength =
                StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();
        JsonFactory factory = JsonFactory.builder().streamReadConstraints(anyLength).build();
        return new ObjectMapper(factory).enable(DeserializationFeature.USE_LONG_FOR_INTS);
    }
}

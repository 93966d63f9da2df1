package ctn;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import org.neo4j.batchimport.api.Configuration;
import org.neo4j.batchimport.api.IndexConfig;
import org.neo4j.batchimport.api.InputIterator;
import org.neo4j.batchimport.api.Monitor;
import org.neo4j.batchimport.api.input.Collector;
import org.neo4j.batchimport.api.input.IdType;
import org.neo4j.batchimport.api.input.Input;
import org.neo4j.batchimport.api.input.InputChunk;
import org.neo4j.batchimport.api.input.InputEntityVisitor;
import org.neo4j.batchimport.api.input.ReadableGroups;
import org.neo4j.configuration.Config;
import org.neo4j.configuration.GraphDatabaseSettings;
import org.neo4j.internal.batchimport.DefaultAdditionalIds;
import org.neo4j.io.fs.DefaultFileSystemAbstraction;
import org.neo4j.io.layout.Neo4jLayout;
import org.neo4j.io.pagecache.context.CursorContextFactory;
import org.neo4j.io.pagecache.tracing.PageCacheTracer;
import org.neo4j.kernel.impl.index.schema.IndexImporterFactoryImpl;
import org.neo4j.kernel.impl.scheduler.JobSchedulerFactory;
import org.neo4j.kernel.impl.transaction.log.files.TransactionLogInitializer;
import org.neo4j.logging.internal.NullLogService;
import org.neo4j.memory.EmptyMemoryTracker;
import org.neo4j.storageengine.api.StorageEngineFactory;

/**
 * Feeds Neo4j's offline importer from standard input, and has it make a database in the working folder.
 * Each line is a Batch as JSON. The nodes come first, then an empty line, the links, and another empty line.
 * Unlike CSV, this keeps any text as it is. The arguments are the numbers of nodes and of links.
 */
public final class Importer {
    /** So many characters are read ahead, so that the client can work while the importer starts. */
    private static final int AHEAD = 64 << 20;
    private static final Semaphore ROOM = new Semaphore(AHEAD);
    private static final LinkedBlockingQueue<String> LINES = new LinkedBlockingQueue<>();
    private static final StreamReadConstraints ANY_LENGTH = StreamReadConstraints.builder().maxStringLength(Integer.MAX_VALUE).build();
    private static final ObjectMapper JSON =
            new ObjectMapper(JsonFactory.builder().streamReadConstraints(ANY_LENGTH).build()).enable(DeserializationFeature.USE_LONG_FOR_INTS);

    /** Nodes of one label, whose ids are `starts`, or links of one type. All have the `shared` properties. */
    public static final class Batch {
        public String name;
        public long[] starts, ends;
        public Map<String, List<Object>> columns;
        public Map<String, Object> shared;
    }

    public static void main(String[] arguments) {
        new Thread(Importer::readAhead).start();
        try {
            run(Long.parseLong(arguments[0]), Long.parseLong(arguments[1]));
        } catch (Throwable error) {
            new RuntimeException(error).printStackTrace();
            Runtime.getRuntime().halt(1);
        }
        Runtime.getRuntime().halt(0);
    }

    private static void run(long nodes, long links) throws Exception {
        Path folder = Path.of("").toAbsolutePath();
        Config config = Config.newBuilder()
                .set(GraphDatabaseSettings.neo4j_home, folder)
                .set(GraphDatabaseSettings.data_directory, folder)
                .set(GraphDatabaseSettings.preallocate_logical_logs, false)
                .build();
        Configuration settings = new Configuration() {
            @Override
            public IndexConfig indexConfig() {
                return IndexConfig.create().withLabelIndex().withRelationshipTypeIndex();
            }
        };
        Input.Estimates estimates = Input.knownEstimates(nodes, links, 4 * nodes, 3 * links, 100 * nodes, 24 * links, nodes);
        Input input = Input.input(Part::new, Part::new, IdType.ACTUAL, estimates, ReadableGroups.EMPTY);
        StorageEngineFactory engine = StorageEngineFactory.selectStorageEngine(config);
        try (var files = new DefaultFileSystemAbstraction(); var scheduler = JobSchedulerFactory.createInitialisedScheduler()) {
            engine.batchImporter(
                            engine.databaseLayout(Neo4jLayout.of(config), "neo4j"), files, PageCacheTracer.NULL, settings,
                            NullLogService.getInstance(), new PrintStream(OutputStream.nullOutputStream()), false,
                            DefaultAdditionalIds.EMPTY, config, Monitor.NO_MONITOR, scheduler, Collector.STRICT,
                            TransactionLogInitializer.getLogFilesInitializer(), new IndexImporterFactoryImpl(),
                            EmptyMemoryTracker.INSTANCE, CursorContextFactory.NULL_CONTEXT_FACTORY)
                    .doImport(input);
        }
    }

    /** The input ends only when the client has died, and then so does the importer. */
    private static void readAhead() {
        try {
            new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8), 1 << 16).lines().forEach(line -> {
                ROOM.acquireUninterruptibly(Math.min(line.length(), AHEAD));
                LINES.add(line);
            });
        } catch (Throwable error) {
            new RuntimeException(error).printStackTrace();
        }
        Runtime.getRuntime().halt(1);
    }

    /** The nodes or the links. Several threads take lines, and each parses its own. */
    private static final class Part implements InputIterator {
        private boolean ended;

        @Override
        public InputChunk newChunk() {
            return new Chunk();
        }

        @Override
        public boolean next(InputChunk chunk) throws IOException {
            String line = take();
            if (line != null) ((Chunk) chunk).fill(JSON.readValue(line, Batch.class));
            return line != null;
        }

        private synchronized String take() throws IOException {
            if (ended) return null;
            String line;
            try {
                line = LINES.take();
            } catch (InterruptedException stopped) {
                throw new IOException(stopped);
            }
            ROOM.release(Math.min(line.length(), AHEAD));
            ended = line.isEmpty();
            return ended ? null : line;
        }

        @Override
        public void close() {}
    }

    private static final class Chunk implements InputChunk {
        private Batch batch;
        private int row;

        void fill(Batch next) {
            batch = next;
            row = 0;
        }

        @Override
        public boolean next(InputEntityVisitor visitor) throws IOException {
            if (batch == null || row == batch.starts.length) return false;
            if (batch.ends == null) {
                visitor.id(batch.starts[row]);
                visitor.labels(new String[] {batch.name});
            } else {
                visitor.startId(batch.starts[row]);
                visitor.endId(batch.ends[row]);
                visitor.type(batch.name);
            }
            batch.shared.forEach(visitor::property);
            for (var column : batch.columns.entrySet()) {
                Object value = column.getValue().get(row);
                if (value != null) visitor.property(column.getKey(), value instanceof List<?> list ? array(list) : value);
            }
            visitor.endOfEntity();
            row++;
            return true;
        }

        private static Object array(List<?> list) {
            if (list.isEmpty() || list.get(0) instanceof String) return list.toArray(new String[0]);
            long[] numbers = new long[list.size()];
            for (int place = 0; place < numbers.length; place++) numbers[place] = (Long) list.get(place);
            return numbers;
        }

        @Override
        public void close() {}
    }
}

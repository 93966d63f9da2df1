package ctn;

import java.io.File;
import org.neo4j.server.CommunityEntryPoint;

/** Runs the private Neo4j, and touches a file meanwhile, so that other hosts which share the folder can tell. */
public final class Launcher {
    public static void main(String[] arguments) {
        File state = new File(System.getProperty("ctn.state"));
        Thread heartbeat = new Thread(() -> {
            try {
                while (true) {
                    state.setLastModified(System.currentTimeMillis());
                    Thread.sleep(10_000);
                }
            } catch (InterruptedException stopped) {
                // The server is shutting down.
            }
        });
        heartbeat.setDaemon(true);
        heartbeat.start();
        CommunityEntryPoint.main(arguments);
    }
}

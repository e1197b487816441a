package dev.sluice.bootstrap.serve;

import dev.sluice.adapter.mcp.stdio.StdioServer;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.wiring.LiveWiring;
import java.time.Duration;
import java.util.Optional;

/** Ends the process with its client, leaving no statement or session behind on any database. */
final class ProcessLifetime {
    private static final Duration TO_STOP_CALLS = Duration.ofMillis(1_200);
    private static final Duration TO_CLOSE_CONNECTIONS = Duration.ofMillis(600);
    private static final Duration PARENT_CHECK = Duration.ofMillis(500);

    private ProcessLifetime() {}

    /** Closed input, a signal, a dead parent and a broken output all end in the same shutdown hook. */
    static void bind(StdioServer server, LiveWiring wiring) {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> shutDown(server, wiring)));
        Thread.ofPlatform().name("parent").daemon().start(ProcessLifetime::awaitParentsEnd);
    }

    /** On a thread of its own, because exiting blocks, and the hook waits for the calling thread's work. */
    static void end() {
        Thread.ofPlatform().daemon().start(() -> System.exit(Exit.OK));
    }

    private static void shutDown(StdioServer server, LiveWiring wiring) {
        try {
            server.stop(TO_STOP_CALLS);
            // Closing a stalled connection can block, and the process's end closes its sockets anyway.
            Thread.ofPlatform().daemon().start(wiring::close).join(TO_CLOSE_CONNECTIONS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Input stays open if a dead client's other children hold the pipe. ProcessHandle.onExit would take up to five seconds. */
    private static void awaitParentsEnd() {
        Optional<ProcessHandle> parent = ProcessHandle.current().parent();
        try {
            while (ProcessHandle.current().parent().equals(parent)) {
                Thread.sleep(PARENT_CHECK);
            }
            end();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

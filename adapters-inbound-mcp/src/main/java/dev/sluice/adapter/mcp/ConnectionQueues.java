package dev.sluice.adapter.mcp;

import dev.sluice.application.port.in.Connections;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.Request;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A queue for each connection, so that one that is saturated or dead holds up no other. */
final class ConnectionQueues {
    /** The thread of a write or an export may wait minutes for a person, and holds no database connection meanwhile. */
    private static final int WRITERS = 32;

    /** By connection, kind and width, so that a new {@code max_connections} gets a new queue. */
    private final Map<List<Object>, Executor> queues = new ConcurrentHashMap<>();

    /** Platform threads, because SQLite's native calls would pin the few carriers that virtual threads share. */
    private final Executor threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("call-", 0).daemon().factory());

    private final Executor noDatabase = new Queue(threads, 1);

    /** Where a call waits for its turn. The request is null if its arguments could not be read. */
    Executor of(@Nullable Request request, Connections seen) {
        ConnectionSpec connection = request == null
                ? null
                : seen.find(request.tool(), request.connection()).orElse(null);
        if (request == null || connection == null) {
            return noDatabase;
        }
        boolean writes = request.tool().writes() || request.reading().export() != null;
        int width = writes ? WRITERS : connection.limits().maxConnections();
        return queues.computeIfAbsent(List.of(connection.name(), writes, width), _ -> new Queue(threads, width));
    }

    /** Runs calls in order of arrival, a limited number at a time. Only a call that runs holds a thread. */
    static final class Queue implements Executor {
        private final Deque<Runnable> waiting = new ArrayDeque<>();
        private final Executor threads;
        private int free;

        Queue(Executor threads, int width) {
            this.threads = threads;
            free = width;
        }

        @Override
        public synchronized void execute(Runnable call) {
            if (free == 0) {
                waiting.add(call);
            } else {
                threads.execute(() -> runFrom(call));
                free--;
            }
        }

        /** A call is a future's task, which keeps any failure to itself. */
        private void runFrom(Runnable first) {
            for (Runnable call = first; call != null; call = next()) {
                call.run();
                // An interrupt that came too late for one call must not hit the next.
                Thread.interrupted();
            }
        }

        private synchronized @Nullable Runnable next() {
            if (waiting.isEmpty()) {
                free++;
            }
            return waiting.poll();
        }
    }
}

package dev.sluice.adapter.mcp;

import dev.sluice.application.pipeline.Databases;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.Request;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A queue for each connection, so that one that is saturated or dead holds up no other. */
final class Lanes {
    /** A write's thread may wait minutes for a person, and holds no database connection meanwhile. */
    private static final int WRITERS = 32;

    private final Databases databases;
    private final Map<Lane, Turns> lanes = new ConcurrentHashMap<>();

    /** Platform threads, because SQLite's native calls would pin the few carriers that virtual threads share. */
    private final Executor threads = Executors.newCachedThreadPool(
            Thread.ofPlatform().name("call-", 0).daemon().factory());

    private record Lane(String connection, boolean writes) {}

    Lanes(Databases databases) {
        this.databases = databases;
    }

    void run(@Nullable Request request, Runnable work) {
        Optional<ConnectionSpec> connection =
                request == null ? Optional.empty() : databases.find(request.tool(), request.connection());
        boolean writes = request != null && request.tool().writes();
        int width = connection
                .map(spec -> writes ? WRITERS : spec.limits().maxConnections())
                .orElse(1);
        lanes.computeIfAbsent(new Lane(connection.map(ConnectionSpec::name).orElse(""), writes), _ -> new Turns(width))
                .add(work);
    }

    /** Lets so many calls run at once, and the rest in their turn. */
    private final class Turns {
        private final Queue<Runnable> waiting = new ArrayDeque<>();
        private int free;

        Turns(int width) {
            free = width;
        }

        synchronized void add(Runnable work) {
            waiting.add(work);
            startNext();
        }

        private synchronized void finished() {
            free++;
            startNext();
        }

        private void startNext() {
            if (free > 0 && !waiting.isEmpty()) {
                Runnable work = waiting.remove();
                threads.execute(() -> {
                    try {
                        work.run();
                    } finally {
                        finished();
                    }
                });
                free--;
            }
        }
    }
}

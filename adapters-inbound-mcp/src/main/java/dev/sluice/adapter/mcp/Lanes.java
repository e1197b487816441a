package dev.sluice.adapter.mcp;

import dev.sluice.application.pipeline.Databases;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A queue for each connection, so that one that is saturated or dead holds up no other. */
final class Lanes {
    /** A write's thread may wait minutes for a person, and holds no database connection meanwhile. */
    private static final int WRITERS = 32;

    private final Databases databases;
    private final Map<String, Lane> readers = new HashMap<>();
    private final Map<String, Lane> writers = new HashMap<>();
    private final Lane noDatabase = new Lane(1);

    Lanes(Databases databases) {
        this.databases = databases;
        for (ConnectionSpec connection : databases.reachedBy(Tool.DB_LIST)) {
            readers.put(connection.name(), new Lane(connection.limits().maxConnections()));
            writers.put(connection.name(), new Lane(WRITERS));
        }
    }

    /** Queues the call. If its lane has room, returns the work that a thread must now do: this call, and any that queue behind it. */
    Optional<Runnable> enter(@Nullable Request request, Runnable call) {
        Lane lane = request == null
                ? noDatabase
                : databases
                        .find(request.tool(), request.connection())
                        .map(connection -> (request.tool().writes() ? writers : readers).get(connection.name()))
                        .orElse(noDatabase);
        return lane.enter(call) ? Optional.of(lane::drain) : Optional.empty();
    }

    private static final class Lane {
        private final Deque<Runnable> waiting = new ArrayDeque<>();
        private int free;

        Lane(int width) {
            free = width;
        }

        synchronized boolean enter(Runnable call) {
            waiting.add(call);
            if (free == 0) {
                return false;
            }
            free--;
            return true;
        }

        void drain() {
            for (Runnable call = next(); call != null; call = next()) {
                call.run();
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

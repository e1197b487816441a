package dev.sluice.adapter.mcp;

import dev.sluice.application.pipeline.Databases;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.Request;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A queue and a few threads for each connection, so that one that is saturated or dead holds up no other. */
final class Lanes {
    /** A write's thread may wait minutes for a person, and holds no database connection meanwhile. */
    private static final int WRITERS = 32;

    private static final int IDLE_SECONDS = 30;

    private final Databases databases;
    private final Map<Lane, Executor> executors = new ConcurrentHashMap<>();

    private record Lane(String connection, boolean writes) {}

    Lanes(Databases databases) {
        this.databases = databases;
    }

    void run(@Nullable Request request, Runnable work) {
        Optional<ConnectionSpec> connection =
                request == null ? Optional.empty() : databases.find(request.tool(), request.connection());
        boolean writes = request != null && request.tool().writes();
        int threads = connection
                .map(spec -> writes ? WRITERS : spec.limits().maxConnections())
                .orElse(1);
        executors
                .computeIfAbsent(
                        new Lane(connection.map(ConnectionSpec::name).orElse(""), writes), _ -> executor(threads))
                .execute(work);
    }

    /** Platform threads, because SQLite's native calls would pin the few carriers that virtual threads share. */
    private static Executor executor(int threads) {
        ThreadPoolExecutor executor = new ThreadPoolExecutor(
                threads,
                threads,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                Thread.ofPlatform().name("call-", 0).daemon().factory());
        executor.allowCoreThreadTimeOut(true);
        return executor;
    }
}

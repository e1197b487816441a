package dev.sluice.adapter.sql.sqlite;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Stops a read whose memory or temporary files grow too far. SQLite works outside the Java heap, the driver builds it
 * without the accounting that {@code hard_heap_limit} needs, and it has no limit on temporary files. So the process is
 * watched, and reads that run together share the allowance. One that ends within a tick costs no measurement.
 */
final class ResourceWatch implements AutoCloseable {
    static final int MEMORY_BYTES = 384 << 20;
    private static final long FILE_BYTES = 1L << 30;
    private static final int TICK_MS = 25;
    private static final ScheduledThreadPoolExecutor TICKS = ticks();

    private final Runnable interrupt;
    private final Future<?> ticking;
    private @Nullable Usage first;
    private @Nullable String excess;
    private boolean closed;

    private record Usage(long memory, long files) {}

    ResourceWatch(Runnable interrupt) {
        this.interrupt = interrupt;
        this.ticking = TICKS.scheduleWithFixedDelay(this::tick, TICK_MS, TICK_MS, TimeUnit.MILLISECONDS);
    }

    /** What the read was stopped for, as in "1 GiB of temporary files". */
    synchronized Optional<String> excess() {
        return Optional.ofNullable(excess);
    }

    @Override
    public synchronized void close() {
        closed = true;
        ticking.cancel(false);
    }

    private synchronized void tick() {
        Usage now = new Usage(nativeMemory(), temporaryFiles());
        if (first == null) {
            first = now;
        } else if (now.memory() - first.memory() > MEMORY_BYTES) {
            excess = (MEMORY_BYTES >> 20) + " MiB of memory";
        } else if (now.files() - first.files() > FILE_BYTES) {
            excess = (FILE_BYTES >> 30) + " GiB of temporary files";
        }
        if (excess != null && !closed) {
            interrupt.run();
        }
    }

    /** Only Linux tells. Elsewhere {@link ValueLimit} is the one bound. */
    private static long nativeMemory() {
        try {
            return Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith("RssAnon:"))
                    .mapToLong(line -> (Long.parseLong(line.replaceAll("\\D", "")) << 10)
                            - Runtime.getRuntime().totalMemory())
                    .sum();
        } catch (IOException _) {
            return 0;
        }
    }

    /** SQLite unlinks a temporary file as it opens it, so they are the open files that have no name. */
    private static long temporaryFiles() {
        long total = 0;
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/dev/fd"))) {
            for (Path descriptor : descriptors) {
                total += sizeIfNameless(descriptor);
            }
        } catch (IOException _) {
            // This system does not list them.
        }
        return total;
    }

    private static long sizeIfNameless(Path descriptor) {
        try {
            // An export has no name while it is written either, and has a limit of its own.
            if (Files.isSymbolicLink(descriptor)
                    && Files.readSymbolicLink(descriptor).toString().endsWith(".part (deleted)")) {
                return 0;
            }
            Map<String, Object> file = Files.readAttributes(descriptor, "unix:nlink,size");
            return file.get("nlink") instanceof Integer links && links == 0 && file.get("size") instanceof Long size
                    ? size
                    : 0;
        } catch (IOException closedMeanwhile) {
            return 0;
        }
    }

    private static ScheduledThreadPoolExecutor ticks() {
        ScheduledThreadPoolExecutor ticks = new ScheduledThreadPoolExecutor(
                1, Thread.ofPlatform().name("sqlite-watch").daemon().factory());
        ticks.setRemoveOnCancelPolicy(true);
        return ticks;
    }
}

package dev.sluice.adapter.state.store;

import static dev.sluice.adapter.state.backend.StateLink.Mode.DURABLE;
import static dev.sluice.adapter.state.backend.StateLink.Mode.QUICK;
import static dev.sluice.application.port.out.AuditSearch.HOUR_MS;

import dev.sluice.adapter.state.backend.StateLink;
import dev.sluice.application.port.out.AuditSearch;
import dev.sluice.application.port.out.AuditSearch.Facets;
import dev.sluice.application.port.out.AuditTrail;
import dev.sluice.application.port.out.Log;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The audit trail in the state store, which replicas share. Lines that arrive while a transaction runs go into the next one
 * together, and each caller waits for the commit that has its line.
 */
public final class StoredTrail implements AuditTrail {
    private static final Duration BETWEEN_SWEEPS = Duration.ofMinutes(1);

    private final StateStore store;
    private final int keepDays;
    private final Json json;
    private final Log log;

    /** It orders one process's lines within a millisecond, and starts at random to keep them apart from another's. */
    private final AtomicLong sequence = new AtomicLong(new SecureRandom().nextLong(1L << 58));

    private final String subject = "audit " + sequence;
    private final List<Line> waiting = new ArrayList<>();
    private boolean writing;
    private volatile boolean failing;
    private volatile Instant swept = Instant.EPOCH;

    /** A store that fails slowly is left alone for as long again, or it would cost every call its timeout. */
    private volatile long pausedUntilNanos = System.nanoTime();

    private record Line(
            long time,
            long seq,
            Facets facets,
            Set<String> ids,
            String text,
            boolean durable,
            CompletableFuture<Boolean> written) {}

    /** A {@code keepDays} of 0 keeps everything. */
    public StoredTrail(StateStore store, int keepDays, Json json, Log log) {
        this.store = store;
        this.keepDays = keepDays;
        this.json = json;
        this.log = log;
    }

    @Override
    public boolean append(Instant time, Value.Obj fields, boolean durable) {
        if (!durable && System.nanoTime() - pausedUntilNanos < 0) {
            return false;
        }
        Line line = new Line(
                time.toEpochMilli(),
                sequence.incrementAndGet(),
                Facets.of(fields),
                AuditSearch.idsIn(fields),
                json.write(fields),
                durable,
                new CompletableFuture<>());
        synchronized (waiting) {
            waiting.add(line);
            if (!writing) {
                writing = true;
                // Not on a caller's thread, whose interruption would fail the others' lines.
                Thread.startVirtualThread(this::drain);
            }
        }
        return line.written().join();
    }

    private void drain() {
        for (List<Line> lines = take(); !lines.isEmpty(); lines = take()) {
            boolean written = write(lines);
            lines.forEach(line -> line.written().complete(written));
        }
    }

    private List<Line> take() {
        synchronized (waiting) {
            List<Line> lines = List.copyOf(waiting);
            waiting.clear();
            writing = !lines.isEmpty();
            return lines;
        }
    }

    private boolean write(List<Line> lines) {
        long start = System.nanoTime();
        try {
            store.write(lines.stream().anyMatch(Line::durable) ? DURABLE : QUICK, subject, link -> insert(link, lines));
            failing = false;
            sweepIfDue();
            return true;
        } catch (RuntimeException | VirtualMachineError failure) {
            pausedUntilNanos = 2 * System.nanoTime() - start;
            if (!failing) {
                log.warn("The audit trail cannot be written. Writes are refused, and so are a shared server's reads of"
                        + " production. Other reads go on unrecorded. "
                        + (failure instanceof Refusal
                                ? failure.getMessage()
                                : failure.getClass().getName()));
            }
            failing = true;
            return false;
        }
    }

    private static boolean insert(StateLink link, List<Line> lines) throws SQLException {
        List<List<?>> rows = new ArrayList<>();
        List<List<?>> mentions = new ArrayList<>();
        // In one order everywhere, so that two replicas cannot each hold a count that the other waits for.
        Map<List<Object>, Integer> counts = new TreeMap<>(Comparator.comparing(Object::toString));
        for (Line line : lines) {
            rows.add(with(columns(line.time(), line.facets()), line.seq(), line.text()));
            line.ids().forEach(id -> mentions.add(List.of(id, line.time(), line.seq())));
            counts.merge(columns(line.time() / HOUR_MS * HOUR_MS, line.facets()), 1, Integer::sum);
        }
        String columns = "ts, person, connection_name, tool, outcome, needed_approval";
        link.updateEach("INSERT INTO audit (" + columns + ", seq, line) VALUES (?, ?, ?, ?, ?, ?, ?, ?)", rows);
        link.updateEach("INSERT INTO audit_mentions (id, ts, seq) VALUES (?, ?, ?)", mentions);
        link.updateEach(
                "INSERT INTO audit_hours (" + columns + ", line_count) VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT ("
                        + columns + ") DO UPDATE SET line_count = audit_hours.line_count + excluded.line_count",
                counts.entrySet().stream()
                        .<List<?>>map(count -> with(count.getKey(), count.getValue()))
                        .toList());
        return true;
    }

    private static List<Object> columns(long time, Facets facets) {
        return List.of(
                time, facets.user(), facets.connection(), facets.tool(), facets.outcome(), facets.neededApproval());
    }

    private static List<Object> with(List<Object> columns, Object... more) {
        List<Object> all = new ArrayList<>(columns);
        all.addAll(List.of(more));
        return all;
    }

    private void sweepIfDue() {
        Instant now = store.now();
        if (keepDays > 0 && Duration.between(swept, now).abs().compareTo(BETWEEN_SWEEPS) >= 0) {
            swept = now;
            Thread.startVirtualThread(
                    () -> removeOldestHour(now.minus(Duration.ofDays(keepDays)).toEpochMilli()));
        }
    }

    /** An hour at a time keeps the transaction short, and bounds what a clock that is set wrongly can remove. */
    private void removeOldestHour(long keptFrom) {
        try {
            store.write(QUICK, "audit sweep", link -> {
                for (long hour : link.query(
                        "SELECT ts FROM audit_hours WHERE ts <= ? ORDER BY ts LIMIT 1",
                        row -> row.getLong(1),
                        keptFrom - HOUR_MS)) {
                    for (String table : List.of("audit", "audit_mentions", "audit_hours")) {
                        link.update("DELETE FROM " + table + " WHERE ts < ?", hour + HOUR_MS);
                    }
                }
                return true;
            });
        } catch (Refusal failure) {
            log.warn("Old audit lines could not be removed. " + failure.getMessage());
        }
    }
}

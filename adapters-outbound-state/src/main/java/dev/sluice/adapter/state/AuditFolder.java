package dev.sluice.adapter.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.application.port.out.AuditTrail;
import dev.sluice.application.port.out.Log;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The audit trail: one file of JSON lines for each local day, which several servers may share. */
public final class AuditFolder implements AuditTrail, AutoCloseable {
    private static final Pattern DAY_FILE = Pattern.compile("\\d{4}-\\d{2}-\\d{2}\\.jsonl");

    private final Path folder;
    private final int keepDays;
    private final Json json;
    private final Log log;

    private final AtomicBoolean failing = new AtomicBoolean();
    private @Nullable AppendFile file;
    private @Nullable LocalDate day;

    public AuditFolder(Path folder, int keepDays, Json json, Log log) {
        this.folder = folder;
        this.keepDays = keepDays;
        this.json = json;
        this.log = log;
    }

    /** The days that a folder has a file for, oldest first. */
    static List<LocalDate> days(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.flatMap(file -> dayOf(file).stream()).sorted().toList();
        }
    }

    static Path fileOf(Path folder, LocalDate day) {
        return folder.resolve(day + ".jsonl");
    }

    @Override
    public boolean append(Instant time, Value.Obj line, boolean durable) {
        try {
            AppendFile written =
                    write(LocalDate.ofInstant(time, ZoneId.systemDefault()), (json.write(line) + "\n").getBytes(UTF_8));
            if (durable) {
                written.sync();
            }
            failing.set(false);
            return true;
        } catch (IOException e) {
            if (!failing.getAndSet(true)) {
                log.warn("The audit trail in " + folder + " cannot be written (" + e
                        + "). Reads go on unrecorded, and writes are refused.");
            }
            return false;
        }
    }

    private synchronized AppendFile write(LocalDate today, byte[] line) throws IOException {
        if (file != null && today.equals(day) && file.append(line)) {
            return file;
        }
        if (file != null) {
            file.close();
            file = null;
        }
        file = new AppendFile(fileOf(folder, today));
        day = today;
        if (!file.append(line)) {
            throw new IOException("the file was removed as it was opened");
        }
        removeOldDays(today);
        return file;
    }

    @Override
    public synchronized void close() {
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException e) {
            log.warn("The audit trail's file could not be closed (" + e + ").");
        }
        file = null;
    }

    private void removeOldDays(LocalDate today) {
        if (keepDays == 0) {
            return;
        }
        try {
            for (LocalDate old : Retention.expired(days(folder), today, keepDays)) {
                Files.deleteIfExists(IndexFile.of(fileOf(folder, old)).path());
                Files.deleteIfExists(fileOf(folder, old));
            }
        } catch (IOException | UncheckedIOException e) {
            log.warn("Old audit files could not be removed (" + e + ").");
        }
    }

    private static Optional<LocalDate> dayOf(Path file) {
        String name = String.valueOf(file.getFileName());
        try {
            return DAY_FILE.matcher(name).matches()
                    ? Optional.of(LocalDate.parse(name.replace(".jsonl", "")))
                    : Optional.empty();
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }
}

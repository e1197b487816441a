package dev.sluice.adapter.state.export;

import dev.sluice.application.port.out.Exports;
import dev.sluice.application.port.out.Log;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.ExportFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;

/** Names exports, and deletes old ones. It deletes only what it named, so a person keeps a file by renaming it. */
public final class ExportFolder implements Exports {
    private static final String OWN_NAME = "[\\w.-]+-\\d{8}T\\d{6}Z-\\p{XDigit}{8}\\.(csv|jsonl)(\\.part)?";

    private final Path folder;
    private final Duration keep;
    private final long mostBytes;
    private final InstantSource clock;
    private final Log log;

    /** @param mostBytes what all exports may take together, though the newest always stays */
    public ExportFolder(Path folder, Duration keep, long mostBytes, InstantSource clock, Log log) {
        this.folder = folder;
        this.keep = keep;
        this.mostBytes = mostBytes;
        this.clock = clock;
        this.log = log;
    }

    @Override
    public Draft start(ConnectionSpec connection, ExportFormat format) {
        return start(connection.name(), format, connection.limits().export().bytes());
    }

    Draft start(String connection, ExportFormat format, long mostFileBytes) {
        String time = DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'")
                .format(clock.instant().atOffset(ZoneOffset.UTC));
        String unique = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        Path path = folder.resolve(connection + "-" + time + "-" + unique + "." + format.label());
        return new DraftFile(path, format, mostFileBytes, this::prune);
    }

    public void prune() {
        try {
            Instant oldest = clock.instant().minus(keep);
            long total = 0;
            for (Kept file : newestFirst()) {
                boolean crowds = total > 0 && total + file.bytes() > mostBytes;
                total += file.bytes();
                if (crowds || file.written().isBefore(oldest)) {
                    Files.deleteIfExists(file.path());
                }
            }
        } catch (IOException e) {
            log.warn("Old exports could not be deleted: " + e);
        }
    }

    private record Kept(Path path, Instant written, long bytes) {}

    private List<Kept> newestFirst() throws IOException {
        List<Kept> kept = new ArrayList<>();
        if (!Files.isDirectory(folder)) {
            return kept;
        }
        try (Stream<Path> all = Files.list(folder)) {
            for (Path path : all.filter(path -> path.getFileName().toString().matches(OWN_NAME))
                    .toList()) {
                try {
                    BasicFileAttributes file =
                            Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
                    kept.add(new Kept(path, file.lastModifiedTime().toInstant(), file.size()));
                } catch (NoSuchFileException _) {
                    // Another process has pruned it.
                }
            }
        }
        kept.sort(Comparator.comparing(Kept::written).reversed());
        return kept;
    }
}

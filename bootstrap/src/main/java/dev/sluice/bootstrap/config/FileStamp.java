package dev.sluice.bootstrap.config;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** What one {@code stat} says of a file, through any symbolic link. A write, a rename, a chmod and a touch all change it. */
record FileStamp(Map<String, Object> attributes) {
    /** A kernel's clock for files moves in steps of up to 10 ms, and some file systems count in whole seconds. */
    private static final Duration FINE_STEP = Duration.ofMillis(50);

    private static final Duration COARSE_STEP = Duration.ofSeconds(2);

    static FileStamp of(Path file) {
        try {
            Map<String, Object> all =
                    Files.readAttributes(file, "unix:isRegularFile,dev,ino,size,ctime,lastModifiedTime");
            // A pipe, as in --config <(...), can be read only once.
            return new FileStamp(Objects.equals(all.get("isRegularFile"), true) ? all : Map.of());
        } catch (IOException missing) {
            return new FileStamp(Map.of());
        }
    }

    boolean isOlderThan(Duration age, Instant now) {
        return !(attributes.get("ctime") instanceof FileTime changed)
                || Duration.between(changed.toInstant(), now).abs().compareTo(age) > 0;
    }

    /** Whether a write at this time would change it. One just after the last can leave the same times and size. */
    boolean isSettledAt(Instant now) {
        boolean coarse = attributes.get("ctime") instanceof FileTime changed
                && changed.to(TimeUnit.NANOSECONDS) % 1_000_000_000 == 0;
        return isOlderThan(coarse ? COARSE_STEP : FINE_STEP, now);
    }
}

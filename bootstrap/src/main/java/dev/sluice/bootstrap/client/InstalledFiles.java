package dev.sluice.bootstrap.client;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** What {@code scripts/lib/install.sh} has put under a prefix. */
public record InstalledFiles(Path prefix) {
    private static final String MARKER = "# Written by \"sluice install\".";

    public Path command() {
        return prefix.resolve("bin/sluice");
    }

    public Path versions() {
        return prefix.resolve("lib/sluice");
    }

    /** False also where another program has the command's name. */
    public boolean exists() {
        try (Stream<String> lines = Files.lines(command(), ISO_8859_1)) {
            return lines.limit(2).anyMatch(MARKER::equals);
        } catch (IOException e) {
            return false;
        }
    }

    /** A JVM opens its jars as it needs them, so a version must stay for as long as another process names it. */
    public List<Path> versionsInUse() throws IOException {
        List<String> running = ProcessHandle.allProcesses()
                .filter(process -> !process.equals(ProcessHandle.current()))
                .flatMap(process -> process.info().commandLine().stream())
                .toList();
        return allVersions().stream()
                .filter(version -> running.stream().anyMatch(line -> line.contains("/" + version.getFileName() + "/")))
                .toList();
    }

    /** Follows no link, since a runtime may be one to a JDK. */
    public void remove(List<Path> kept) throws IOException {
        List<Path> versions = allVersions();
        Files.delete(command());
        for (Path version : versions) {
            if (!kept.contains(version)) {
                try (Stream<Path> files = Files.walk(version)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(file);
                    }
                }
            }
        }
        String[] others = versions().toFile().list();
        if (others != null && others.length == 0) {
            Files.delete(versions());
        }
    }

    private List<Path> allVersions() throws IOException {
        if (!Files.isDirectory(versions())) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(versions())) {
            return entries.filter(entry -> String.valueOf(entry.getFileName()).matches("version-\\w{8}"))
                    .toList();
        }
    }
}

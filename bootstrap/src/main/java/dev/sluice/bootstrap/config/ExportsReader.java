package dev.sluice.bootstrap.config;

import java.nio.file.Path;
import java.util.List;

/** Reads {@code [exports]}. */
final class ExportsReader {
    private ExportsReader() {}

    static Config.Exports standard(ConfigSource source) {
        return new Config.Exports(source.stateFolder().resolve("exports"), 7, 10_000);
    }

    static Config.Exports read(Section root, ConfigSource source, Config.State state) {
        Section exports = root.section("exports").withOnly(List.of("dir", "keep_days", "max_total_mb"));
        Config.Exports standard = standard(source);
        Path dir = exports.folder("dir", source, standard.dir()).normalize();
        if (exports.has("dir") && (overlap(dir, state.dir()) || overlap(dir, state.keys()))) {
            exports.mistake(
                    "dir",
                    "an agent must be able to read exports, and never the undo journal or its keys. Set dir to a"
                            + " folder that neither holds them nor lies among them.");
        }
        return new Config.Exports(
                dir,
                exports.number("keep_days", 1, 3650, standard.keepDays()),
                exports.number("max_total_mb", 1, 1_000_000_000, standard.totalMegabytes()));
    }

    private static boolean overlap(Path one, Path other) {
        return one.startsWith(other.normalize()) || other.normalize().startsWith(one);
    }
}

package dev.sluice.bootstrap.config;

import dev.sluice.domain.connection.Budget;
import dev.sluice.domain.connection.Env;
import dev.sluice.domain.connection.ExportLimits;
import dev.sluice.domain.connection.Limits;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads {@code limits} and {@code budget}. */
final class LimitsReader {
    static final List<String> KEYS = List.of(
            "default_rows",
            "max_rows",
            "max_chars",
            "max_cell_chars",
            "timeout_ms",
            "connect_timeout_ms",
            "max_connections",
            "max_export_rows",
            "max_export_mb",
            "export_timeout_ms");

    private static final int MOST = 1_000_000_000;
    private static final int MOST_CHARS = 16_000_000;
    private static final int DAY_MS = 86_400_000;

    private LimitsReader() {}

    static Limits limits(Section parent, Limits inherited) {
        Section limits = parent.section("limits").withOnly(KEYS);
        int maxRows = limits.number("max_rows", 1, MOST, inherited.maxRows());
        int defaultRows = limits.number("default_rows", 1, MOST, Math.min(inherited.defaultRows(), maxRows));
        if (defaultRows > maxRows) {
            limits.mistake(
                    "default_rows", "default_rows is above max_rows (" + maxRows + "). Lower it, or raise max_rows.");
        }
        return new Limits(
                defaultRows,
                maxRows,
                limits.number("max_chars", 200, MOST_CHARS, inherited.maxChars()),
                limits.number("max_cell_chars", 1, MOST_CHARS, inherited.maxCellChars()),
                limits.number("timeout_ms", 1, DAY_MS, inherited.timeoutMs()),
                limits.number("connect_timeout_ms", 1, DAY_MS, inherited.connectTimeoutMs()),
                limits.number("max_connections", 1, 1_000, inherited.maxConnections()),
                new ExportLimits(
                        limits.number(
                                "max_export_rows", 1, MOST, inherited.export().rows()),
                        limits.number(
                                "max_export_mb", 1, MOST, inherited.export().megabytes()),
                        limits.number(
                                "export_timeout_ms",
                                1,
                                DAY_MS,
                                inherited.export().timeoutMs())));
    }

    static @Nullable Budget budget(Section connection, Env env) {
        Budget standard = Budget.PRODUCTION;
        if (!connection.has("budget")) {
            return env == Env.PROD ? standard : null;
        }
        Section budget =
                connection.section("budget").withOnly(List.of("queries", "rows", "db_seconds", "window_minutes"));
        return new Budget(
                budget.number("queries", 1, MOST, (int) standard.queries()),
                budget.number("rows", 1, MOST, (int) standard.rows()),
                budget.number("db_seconds", 1, MOST, (int) standard.dbSeconds()),
                budget.number("window_minutes", 1, 525_600, (int) standard.windowMinutes()));
    }
}

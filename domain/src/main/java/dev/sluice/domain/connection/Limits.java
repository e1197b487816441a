package dev.sluice.domain.connection;

/** The bounds of one call. */
public record Limits(
        int defaultRows,
        int maxRows,
        int maxChars,
        int maxCellChars,
        int timeoutMs,
        int connectTimeoutMs,
        int maxConnections,
        ExportLimits export) {
    public static final Limits DEFAULT = new Limits(100, 1_000, 16_000, 500, 15_000, 5_000, 4, ExportLimits.DEFAULT);

    public static final int MAX_STATEMENT_CHARS = 1 << 20;
    public static final int MAX_NESTING = 200;
}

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

    /** The lower of each. */
    public Limits and(Limits other) {
        return new Limits(
                Math.min(defaultRows, other.defaultRows),
                Math.min(maxRows, other.maxRows),
                Math.min(maxChars, other.maxChars),
                Math.min(maxCellChars, other.maxCellChars),
                Math.min(timeoutMs, other.timeoutMs),
                Math.min(connectTimeoutMs, other.connectTimeoutMs),
                Math.min(maxConnections, other.maxConnections),
                export.and(other.export));
    }
}

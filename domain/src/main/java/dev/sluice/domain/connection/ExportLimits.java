package dev.sluice.domain.connection;

/** The bounds of one export, which stand in for those of an answer. */
public record ExportLimits(int rows, int megabytes, int timeoutMs) {
    public static final ExportLimits DEFAULT = new ExportLimits(1_000_000, 1_000, 120_000);

    public long bytes() {
        return megabytes * 1_000_000L;
    }

    ExportLimits and(ExportLimits other) {
        return new ExportLimits(
                Math.min(rows, other.rows), Math.min(megabytes, other.megabytes), Math.min(timeoutMs, other.timeoutMs));
    }
}

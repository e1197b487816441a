package dev.sluice.domain.connection;

/** What a connection may spend within any one window. */
public record Budget(long queries, long rows, long dbSeconds, long windowMinutes) {
    public static final Budget PRODUCTION = new Budget(200, 20_000, 300, 60);
}

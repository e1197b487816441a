package dev.sluice.application.port.out;

/** An amount of budget. */
public record Spending(long queries, long rows, long nanos) {
    public static final Spending NONE = new Spending(0, 0, 0);

    public Spending plus(Spending other) {
        return new Spending(queries + other.queries, rows + other.rows, nanos + other.nanos);
    }

    public Spending minus(Spending other) {
        return new Spending(queries - other.queries, rows - other.rows, nanos - other.nanos);
    }

    /** The greater of each of the three. */
    public Spending max(Spending other) {
        return new Spending(Math.max(queries, other.queries), Math.max(rows, other.rows), Math.max(nanos, other.nanos));
    }
}

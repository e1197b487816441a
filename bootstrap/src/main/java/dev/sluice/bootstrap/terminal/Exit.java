package dev.sluice.bootstrap.terminal;

/** Exit statuses. */
public final class Exit {
    public static final int OK = 0;

    /** A check or a call failed. */
    public static final int FAILED = 1;

    /** The command line or the configuration is wrong. */
    public static final int USAGE = 2;

    private Exit() {}
}

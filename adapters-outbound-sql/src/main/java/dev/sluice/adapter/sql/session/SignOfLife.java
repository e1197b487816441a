package dev.sluice.adapter.sql.session;

import dev.sluice.adapter.sql.wire.Wire;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The two ways to learn that a rested link is still there. Each cuts the wire if the server stays silent. */
final class SignOfLife {
    private final Wire wire;
    private @Nullable Future<?> watch;

    SignOfLife(Wire wire) {
        this.wire = wire;
    }

    /** Asks, and waits for the answer. */
    boolean ping(Connection connection, int millis) {
        Future<?> alarm = wire.cutAfter(millis);
        try {
            // The driver's own limit serves one that opens its own sockets.
            return isValid(connection, Math.ceilDiv(millis, 1000)) && alarm.cancel(false);
        } finally {
            alarm.cancel(false);
        }
    }

    /** Takes the start of the next reply for one. */
    void watchFor(int millis) {
        watch = wire.cutIfSilentFor(millis);
    }

    /** Returns false if the link is gone. If the call sent nothing it asks now, since the next call will trust the link. */
    boolean endWatch(Connection connection) {
        Future<?> alarm = watch;
        if (alarm == null) {
            return true;
        }
        watch = null;
        boolean heard = !wire.isSilent() || isValid(connection, 1);
        alarm.cancel(false);
        return heard && !wire.isCut();
    }

    private static boolean isValid(Connection connection, int seconds) {
        try {
            return connection.isValid(seconds);
        } catch (SQLException _) {
            return false;
        }
    }
}

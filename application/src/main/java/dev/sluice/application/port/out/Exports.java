package dev.sluice.application.port.out;

import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.ExportFormat;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.util.List;

/** Where exports are written. Each failure is a {@link dev.sluice.domain.failure.Refusal}. */
@FunctionalInterface
public interface Exports {
    /** Starts a file, which the connection's limit on size bounds. */
    Draft start(ConnectionSpec connection, ExportFormat format);

    /** An export that nobody can open yet. Closed without {@link #publish}, it leaves nothing behind. */
    interface Draft extends AutoCloseable {
        /** Says that each item is an array of these cells. Without it, items are documents or lone values. */
        void columns(List<Column> columns);

        /** Takes an item that has been masked. */
        void add(Value item);

        Published publish();

        @Override
        void close();
    }

    /**
     * A finished file.
     *
     * @param notes how the file differs from the values that it was given
     */
    record Published(String path, long bytes, List<String> notes) {}
}

package dev.sluice.adapter.state.backend;

import dev.sluice.adapter.common.link.StateMarks;
import dev.sluice.adapter.state.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteOpenMode;

/** The store as a file in WAL mode, which the processes of one machine share. */
record SqliteBackend(Path file) implements StateBackend {
    private static final int RETRY_MS = 10;

    /** SQLite has one writer at a time, and a queue in this process is quicker than its polling. */
    @Override
    public int mostLinks() {
        return 1;
    }

    @Override
    public boolean mayExist() {
        return !Files.notExists(file);
    }

    @Override
    public StateLink open() throws SQLException, IOException {
        // SQLite gives the files beside it the same mode.
        PrivateFiles.create(file);
        SQLiteConfig config = new SQLiteConfig();
        config.resetOpenMode(SQLiteOpenMode.CREATE);
        config.setOpenMode(SQLiteOpenMode.OPEN_URI);
        config.setGetGeneratedKeys(false);
        config.setBusyTimeout(StateLink.PATIENCE_MS);
        config.enforceForeignKeys(true);
        FileLink link = new FileLink(identity(), config.createConnection("jdbc:sqlite:" + file.toUri()));
        try {
            link.setUp();
            return link;
        } catch (SQLException | RuntimeException e) {
            link.close();
            throw e;
        }
    }

    /** The primary result codes of sqlite.org/rescode.html. */
    @Override
    public StateFault faultIn(SQLException failure) {
        return switch (failure.getErrorCode() & 0xff) {
            case 13 -> StateFault.FULL;
            // The first is what a missing table or column gives.
            case 1, 11, 26 -> StateFault.DAMAGED;
            case 3, 8, 14 -> StateFault.FORBIDDEN;
            case 5, 6 -> StateFault.BUSY;
            default -> StateFault.OTHER;
        };
    }

    private @Nullable Object identity() throws IOException {
        return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
    }

    private final class FileLink extends StateLink {
        private final @Nullable Object identity;
        private boolean syncs = true;

        FileLink(@Nullable Object identity, Connection connection) {
            super(connection);
            this.identity = identity;
        }

        void setUp() throws SQLException {
            // The mark is set first, so that it is in the file itself, and seen by a reader that ignores the log.
            if (mark() == 0) {
                run("BEGIN IMMEDIATE");
                if (!hasTables()) {
                    pragma("application_id = " + StateMarks.APPLICATION_ID);
                }
                commit();
            }
            if (mark() != StateMarks.APPLICATION_ID) {
                throw StateFault.FOREIGN.refusal("the file is another program's");
            }
            useLog();
            // A ticket holds a write's parameters.
            pragma("secure_delete = ON");
            pragma("journal_size_limit = " + (4 << 20));
            // On macOS a plain fsync stops at the drive's cache.
            pragma("fullfsync = ON");
            pragma("synchronous = FULL");
        }

        @Override
        public void begin(Mode mode, String subject) throws SQLException {
            if (mode != Mode.READ && syncs != (mode == Mode.DURABLE)) {
                syncs = !syncs;
                pragma(syncs ? "synchronous = FULL" : "synchronous = NORMAL");
            }
            run(mode == Mode.READ ? "BEGIN" : "BEGIN IMMEDIATE");
        }

        @Override
        public boolean hasTables() throws SQLException {
            return !query("SELECT 1 FROM sqlite_schema", _ -> true).isEmpty();
        }

        @Override
        public void claim() {
            // Opening the file has marked it.
        }

        @Override
        public boolean isCurrent() {
            try {
                return Objects.equals(identity, identity());
            } catch (IOException _) {
                return false;
            }
        }

        /** Many take effect as they are prepared, so none is kept for another use. */
        private void pragma(String setting) throws SQLException {
            try (Statement statement = connection.createStatement()) {
                statement.execute("PRAGMA " + setting);
            }
        }

        private int mark() throws SQLException {
            return query("SELECT application_id FROM pragma_application_id", row -> row.getInt(1))
                    .getFirst();
        }

        /** When two processes change the mode at once, SQLite fails one without waiting. */
        private void useLog() throws SQLException {
            long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(PATIENCE_MS);
            while (true) {
                try {
                    pragma("journal_mode = WAL");
                    return;
                } catch (SQLException e) {
                    if (faultIn(e) != StateFault.BUSY || System.nanoTime() - end > 0) {
                        throw e;
                    }
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(RETRY_MS));
                }
            }
        }
    }
}

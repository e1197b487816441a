package dev.sluice.adapter.state.backend;

import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.secret.Redactor;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;

/** A database that can hold the state store. Making one opens nothing. */
public interface StateBackend {
    /** A SQLite file, which is made at first use. */
    static StateBackend inFolder(Path folder) {
        return new SqliteBackend(fileIn(folder));
    }

    static Path fileIn(Path folder) {
        return folder.resolve("state.db");
    }

    /** A PostgreSQL database that holds nothing else. */
    static StateBackend onServer(Supplier<Connection> connections, Redactor redactor) {
        return new PostgresBackend(connections, redactor);
    }

    /** Why a server of this engine cannot hold the store, if it cannot. */
    static Optional<String> objectionTo(Engine engine) {
        return engine.label().equals("postgresql")
                ? Optional.empty()
                : Optional.of("the state store's url must start with postgres://. Without a url it is a SQLite file,"
                        + " in the folder that dir names.");
    }

    /** How many transactions of one process may be open at once. */
    int mostLinks();

    /** False only if the store surely has not been made. */
    boolean mayExist();

    StateLink open() throws SQLException, IOException;

    StateFault faultIn(SQLException failure);
}

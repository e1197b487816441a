package dev.sluice.it.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.adapter.state.backend.StateBackend;
import dev.sluice.adapter.state.backend.StateLink;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.wiring.SharedState;
import dev.sluice.testing.Backend;
import dev.sluice.testing.Database;
import dev.sluice.testing.Scratch;
import dev.sluice.testing.Server;
import dev.sluice.testing.Sluice;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where a test's state store is, and a way to it that passes no port.
 *
 * @param table the {@code [state]} table that leads there
 */
record StorePlace(String table, StateBackend backend) {
    private static @Nullable Database shared;

    /** On a server, the one database that all these tests take turns with. */
    static StorePlace emptied(Backend kind) {
        if (kind == Backend.SQLITE) {
            return of("[state]\ndir = \"" + Scratch.folder().resolve("store") + "\"\n");
        }
        if (shared == null) {
            shared = kind.newDatabase();
        }
        shared.execute("DROP SCHEMA IF EXISTS sluice_state CASCADE");
        return in(shared);
    }

    static StorePlace in(Database database) {
        return of("[state]\nurl = \"" + database.url() + "?sslmode=disable\"\npassword = \"${"
                + Sluice.PASSWORD_VARIABLE + "}\"\n");
    }

    static ConfigSource source(Path config) {
        return new ConfigSource(config, null, Map.of(Sluice.PASSWORD_VARIABLE, Server.PASSWORD), false);
    }

    private static StorePlace of(String table) {
        Path config = Sluice.withoutConfig().write("config.toml", table);
        return new StorePlace(table, new SharedState(ConfigLoader.state(source(config))).backend());
    }

    void execute(String... statements) {
        for (String statement : statements) {
            run(statement, null);
        }
    }

    long number(String query) {
        return (Long) run(query, row -> row.getLong(1));
    }

    String text(String query) {
        return (String) run(query, row -> new String(row.getBytes(1), ISO_8859_1));
    }

    private Object run(String sql, StateLink.@Nullable RowReader<Object> reader) {
        try {
            StateLink link = backend.open();
            try {
                link.begin(StateLink.Mode.QUICK, "test");
                Object result = reader == null
                        ? link.update(sql)
                        : link.query(sql, reader).getFirst();
                link.commit();
                return result;
            } finally {
                link.close();
            }
        } catch (SQLException | IOException e) {
            throw new AssertionError(sql, e);
        }
    }
}

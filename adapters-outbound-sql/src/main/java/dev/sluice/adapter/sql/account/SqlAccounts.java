package dev.sluice.adapter.sql.account;

import dev.sluice.adapter.sql.catalog.Queries;
import dev.sluice.application.port.Checkup;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** Chooses how the engine's account is examined. */
public final class SqlAccounts {
    private SqlAccounts() {}

    public static Checkup examine(ConnectionSpec connection, Queries queries) {
        return switch (connection.engine()) {
            case POSTGRESQL -> new PostgresAccount(connection, queries).examine();
            case MYSQL, MARIADB -> new MysqlAccount(connection, queries).examine();
            case DB2 -> new Db2Account(connection, queries).examine();
            case SQLITE -> examineFile(connection, queries);
            case REDIS, MONGODB, ELASTICSEARCH -> throw new IllegalArgumentException("Not a SQL engine");
        };
    }

    // SQLite has no accounts. Only the file's mode can withhold anything.
    private static Checkup examineFile(ConnectionSpec connection, Queries queries) {
        boolean writable = Files.isWritable(Path.of(connection.endpoint().database()));
        String version = queries.texts("SELECT 'SQLite ' || sqlite_version()").getFirst();
        return new Checkup(
                version, null, writable ? connection.access() : Set.of(Permission.READ), List.of(), List.of());
    }
}

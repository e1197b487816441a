package dev.sluice.testing;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A product that tests can run against. */
public enum Backend {
    POSTGRESQL,
    /** PgBouncer in transaction mode, in front of the shared PostgreSQL. */
    PGBOUNCER,
    MYSQL,
    MARIADB,
    SQLITE,
    /** Runs only in a container. */
    DB2,
    REDIS,
    MONGODB,
    OPENSEARCH,
    ELASTICSEARCH;

    private static final Map<Backend, Server> SHARED = new ConcurrentHashMap<>();

    /** The server that all tests in this JVM share, started at first use. Never stop it. */
    public synchronized Server shared() {
        Server server = SHARED.get(this);
        if (server == null) {
            server = Server.shared(recipe());
            SHARED.put(this, server);
        }
        return server;
    }

    /** A new, empty database on the shared server. */
    public Database newDatabase() {
        return shared().newDatabase();
    }

    /** A local server of the caller's own, with more arguments for its program. */
    public Server start(String... arguments) {
        return Server.local(recipe(), List.of(arguments));
    }

    private Recipe recipe() {
        return switch (this) {
            case POSTGRESQL -> new PostgresRecipe();
            case PGBOUNCER -> new PgBouncerRecipe();
            case MYSQL -> MySqlRecipe.MYSQL;
            case MARIADB -> MySqlRecipe.MARIADB;
            case SQLITE -> new SqliteRecipe();
            case DB2 -> new Db2Recipe();
            case REDIS -> new RedisRecipe();
            case MONGODB -> new MongoRecipe();
            case OPENSEARCH -> SearchRecipe.OPENSEARCH;
            case ELASTICSEARCH -> SearchRecipe.ELASTICSEARCH;
        };
    }
}

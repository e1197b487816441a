package dev.sluice.bootstrap.training;

import dev.sluice.domain.connection.Engine;
import java.util.List;
import java.util.Locale;

/** The start-up caches, by the names that the launcher knows. The JVM loads all of a cache, so each holds one engine family. */
enum Cache {
    ALL(
            Engine.POSTGRESQL,
            Engine.SQLITE,
            Engine.MYSQL,
            Engine.MARIADB,
            Engine.REDIS,
            Engine.MONGODB,
            Engine.ELASTICSEARCH),
    POSTGRES(Engine.POSTGRESQL),
    SQLITE(Engine.SQLITE),
    MYSQL(Engine.MYSQL, Engine.MARIADB),
    REDIS(Engine.REDIS),
    MONGODB(Engine.MONGODB),
    ELASTICSEARCH(Engine.ELASTICSEARCH);

    @SuppressWarnings("ImmutableEnumChecker") // List.of cannot be changed.
    private final List<Engine> engines;

    Cache(Engine... engines) {
        this.engines = List.of(engines);
    }

    List<Engine> engines() {
        return engines;
    }

    /** The command lines to train besides serving. The SQLite cache is also the one of a person with no config yet. */
    List<String> commands() {
        String call = "call db_schema connection=" + engines.getFirst().label();
        return this == SQLITE ? List.of(call, "demo", "init --help") : List.of(call);
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}

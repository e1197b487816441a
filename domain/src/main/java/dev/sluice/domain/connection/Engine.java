package dev.sluice.domain.connection;

import java.util.Locale;

/** A kind of database. Valkey counts as Redis, and OpenSearch as Elasticsearch. */
public enum Engine {
    POSTGRESQL,
    MYSQL,
    MARIADB,
    DB2,
    SQLITE,
    REDIS,
    MONGODB,
    ELASTICSEARCH;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    public boolean speaksSql() {
        return switch (this) {
            case POSTGRESQL, MYSQL, MARIADB, DB2, SQLITE -> true;
            case REDIS, MONGODB, ELASTICSEARCH -> false;
        };
    }
}

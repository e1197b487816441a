package dev.sluice.adapter.mcp;

import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.guard.Tool;
import java.util.List;
import java.util.Locale;

/** The arguments of all the tools, and which tools and engines have a use for each. */
enum Argument {
    CONNECTION("string"),
    QUERY("string"),
    PARAMS("array"),
    TARGET("string"),
    SCHEMA("string"),
    SEARCH("string"),
    LIMIT("integer"),
    CURSOR("string"),
    EXPLAIN("boolean"),
    DRY_RUN("boolean");

    private final String type;
    private final String label = name().toLowerCase(Locale.ROOT);

    Argument(String type) {
        this.type = type;
    }

    static List<Argument> of(Tool tool) {
        return switch (tool) {
            case DB_LIST -> List.of();
            case DB_SCHEMA -> List.of(CONNECTION, TARGET, SCHEMA, SEARCH, CURSOR);
            case DB_QUERY, DB_QUERY_PROD -> List.of(CONNECTION, QUERY, PARAMS, TARGET, SCHEMA, LIMIT, CURSOR, EXPLAIN);
            case DB_WRITE, DB_WRITE_PROD -> List.of(CONNECTION, QUERY, PARAMS, TARGET, SCHEMA, DRY_RUN);
        };
    }

    String label() {
        return label;
    }

    String type() {
        return type;
    }

    boolean isNeeded(Tool tool, Engine engine) {
        return switch (this) {
            case CONNECTION, QUERY, LIMIT, CURSOR, DRY_RUN -> true;
            case PARAMS -> engine.speaksSql() || engine == Engine.REDIS;
            case TARGET -> !tool.writes() || engine == Engine.MONGODB;
            case SCHEMA -> engine != Engine.SQLITE && engine != Engine.ELASTICSEARCH;
            case SEARCH, EXPLAIN -> engine != Engine.REDIS;
        };
    }
}

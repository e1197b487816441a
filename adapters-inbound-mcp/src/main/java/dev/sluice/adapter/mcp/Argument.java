package dev.sluice.adapter.mcp;

import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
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
    COMPARE("string"),
    TOPIC("string"),
    LIMIT("integer"),
    CURSOR("string"),
    EXPLAIN("boolean"),
    EXPORT("string"),
    DRY_RUN("boolean"),
    UNDO("string"),
    REASON("string");

    private final String type;
    private final String label = name().toLowerCase(Locale.ROOT);

    Argument(String type) {
        this.type = type;
    }

    static List<Argument> of(Tool tool) {
        return switch (tool) {
            case DB_LIST -> List.of();
            case DB_SCHEMA -> List.of(CONNECTION, TARGET, SCHEMA, SEARCH, COMPARE, CURSOR);
            case DB_HEALTH -> List.of(CONNECTION, TOPIC);
            case DB_QUERY, DB_QUERY_PROD ->
                List.of(CONNECTION, QUERY, PARAMS, TARGET, SCHEMA, LIMIT, CURSOR, EXPLAIN, EXPORT);
            case DB_WRITE -> List.of(CONNECTION, QUERY, PARAMS, TARGET, SCHEMA, DRY_RUN, UNDO);
            case DB_WRITE_PROD -> List.of(CONNECTION, QUERY, PARAMS, TARGET, SCHEMA, DRY_RUN, UNDO, REASON);
        };
    }

    String label() {
        return label;
    }

    String type() {
        return type;
    }

    /** @param all the connections that the tool reaches */
    boolean isNeeded(Tool tool, ConnectionSpec connection, List<ConnectionSpec> all) {
        Engine engine = connection.engine();
        return switch (this) {
            case CONNECTION, TOPIC, QUERY, LIMIT, CURSOR, EXPORT, DRY_RUN, REASON -> true;
            case UNDO -> connection.writes().undoDays() > 0;
            case PARAMS -> engine.wording().params() != null;
            case TARGET -> !tool.writes() || engine.has(Capability.WRITES_TO_TARGET);
            case SCHEMA -> engine.schemas() == Engine.Schemas.NAMED || engine.schemas() == Engine.Schemas.NUMBERED;
            case SEARCH -> engine.has(Capability.TABLES);
            case COMPARE -> all.stream().anyMatch(connection::canBeComparedWith);
            case EXPLAIN -> engine.has(Capability.PLANS);
        };
    }
}

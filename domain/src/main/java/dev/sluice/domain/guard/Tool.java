package dev.sluice.domain.guard;

import dev.sluice.domain.connection.ConnectionSpec;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tools. Clients grant permission by name, so the names split on read or write, production or not. */
public enum Tool {
    DB_LIST,
    DB_SCHEMA,
    DB_HEALTH,
    DB_QUERY,
    DB_QUERY_PROD,
    DB_WRITE,
    DB_WRITE_PROD;

    private static final Map<String, Tool> BY_LABEL =
            Stream.of(values()).collect(Collectors.toUnmodifiableMap(Tool::label, tool -> tool));

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }

    public static Optional<Tool> labelled(String label) {
        return Optional.ofNullable(BY_LABEL.get(label));
    }

    public boolean writes() {
        return this == DB_WRITE || this == DB_WRITE_PROD;
    }

    /** The tool that does this one's job on the connection. */
    public Tool counterpartFor(ConnectionSpec connection) {
        return switch (this) {
            case DB_LIST, DB_SCHEMA, DB_HEALTH -> this;
            case DB_QUERY, DB_QUERY_PROD -> connection.isProduction() ? DB_QUERY_PROD : DB_QUERY;
            case DB_WRITE, DB_WRITE_PROD -> connection.isProduction() ? DB_WRITE_PROD : DB_WRITE;
        };
    }

    public boolean reaches(ConnectionSpec connection) {
        return counterpartFor(connection) == this
                && (!writes() || connection.canWrite())
                && (this == DB_LIST || !connection.savedOnly());
    }
}

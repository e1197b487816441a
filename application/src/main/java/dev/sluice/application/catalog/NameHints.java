package dev.sluice.application.catalog;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.UnknownName;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Nearest;
import dev.sluice.domain.name.TableName;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Real names for a caller who guessed wrong, so that the next attempt is not another guess. */
public final class NameHints {
    static final int LONGEST_NAME = 256;

    private static final int NEAREST = 5;
    private static final int MAX_TABLES = 6;
    private static final int MAX_LIST_CHARS = 800;

    private NameHints() {}

    /** The sentences to append to the database's error; empty if there is nothing to add. */
    public static String forUnknown(
            UnknownName unknown, ConnectionSpec connection, Set<TableName> namedTables, Catalog catalog) {
        if (namedTables.isEmpty() || !connection.engine().has(Capability.TABLES)) {
            return "";
        }
        VisibleCatalog visible = new VisibleCatalog(connection, catalog, null);
        CatalogFacts facts = visible.facts(namedTables);
        Stream<TableName> named = namedTables.stream().sorted(Comparator.comparing(TableName::toString));
        return switch (unknown.kind()) {
            case TABLE -> {
                List<TableName> missing = named.filter(
                                name -> facts.resolve(name).isEmpty())
                        .limit(MAX_TABLES)
                        .toList();
                yield missing.isEmpty() ? "" : nearestTables(missing, visible.tableNames(), visible);
            }
            case COLUMN ->
                named.filter(name -> visible.shows(name, facts))
                        .flatMap(name -> facts.resolve(name).stream().limit(1))
                        .filter(table -> !table.columns().isEmpty())
                        .distinct()
                        .limit(MAX_TABLES)
                        .map(table -> columns(table, unknown.getMessage(), visible))
                        .collect(Collectors.joining(" "));
        };
    }

    static String nearestTables(List<TableName> missing, List<TableName> known, VisibleCatalog visible) {
        List<String> nearest = missing.stream()
                .flatMap(name ->
                        Nearest.to(name.name(), known, TableName::name).stream().limit(NEAREST))
                .distinct()
                .map(visible::label)
                .toList();
        if (!nearest.isEmpty()) {
            return "Nearest names: " + joined(nearest) + ".";
        }
        if (!known.isEmpty() && known.size() <= 2 * NEAREST) {
            return "The names here are: "
                    + joined(known.stream().map(visible::label).sorted().toList()) + ".";
        }
        return "Call db_schema to list the names, or with search to find one.";
    }

    private static String columns(CatalogFacts.Table table, String error, VisibleCatalog visible) {
        List<String> columns = table.columns().stream().map(Column::name).toList();
        // Where not all fit, those that resemble a word of the error come first.
        Stream<String> likeliest = String.join(", ", columns).length() <= MAX_LIST_CHARS
                ? Stream.empty()
                : Stream.of(error.split("[^\\p{L}\\p{N}_]+"))
                        .limit(30)
                        .flatMap(word ->
                                Nearest.to(word, columns, name -> name).stream().limit(NEAREST));
        List<String> written = Stream.concat(likeliest, columns.stream())
                .distinct()
                .map(visible::written)
                .toList();
        return "Columns of " + visible.label(table.name()) + ": " + joined(written) + ".";
    }

    /** As many names as fit an error message, and a count of the rest. */
    static String joined(List<String> names) {
        StringJoiner text = new StringJoiner(", ");
        for (int i = 0; i < names.size(); i++) {
            if (text.length() > MAX_LIST_CHARS) {
                return text + " and " + (names.size() - i) + " more (see db_schema)";
            }
            text.add(names.get(i));
        }
        return text.toString();
    }
}

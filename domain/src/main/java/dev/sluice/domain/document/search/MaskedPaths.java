package dev.sluice.domain.document.search;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.BuiltInNames;
import dev.sluice.domain.mask.CredentialTables;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Decides dotted paths by their names alone, for a set of indices that are searched together. */
final class MaskedPaths {
    private static final TableName NO_INDEX = TableName.of("");

    /** Deeper than the server lets a mapping be. The work grows with the square of a path's length. */
    private static final int MOST_SEGMENTS = 32;

    private final Masking masking;
    private final boolean dotted;
    private final Set<TableName> tables = new LinkedHashSet<>();
    private final Set<TableName> otherNames = new LinkedHashSet<>();
    private final Map<Column, Optional<String>> decided = new HashMap<>();

    MaskedPaths(Masking masking, List<CatalogFacts.Table> indices) {
        this.masking = masking;
        this.dotted = Stream.concat(masking.mask().stream(), masking.unmask().stream())
                        .anyMatch(entry -> entry.pattern().contains("."))
                || indices.stream()
                        .anyMatch(index ->
                                CredentialTables.holdsKeys(index.name()) || masking.coversPeopleIn(index.name()));
        for (CatalogFacts.Table table : dotted ? indices : List.<CatalogFacts.Table>of()) {
            IndexDefinition definition = IndexDefinition.of(table);
            tables.add(table.name());
            otherNames.add(TableName.of(definition.index()));
            definition.aliases().forEach(alias -> otherNames.add(TableName.of(alias)));
        }
        otherNames.removeAll(tables);
        if (tables.isEmpty()) {
            tables.add(NO_INDEX);
        }
    }

    /** The start of the path that is masked, in any of the indices. All that lies under it is masked with it. */
    Optional<String> maskedPart(String path, Column.Kind kind) {
        return decided.computeIfAbsent(new Column(path, kind), this::decide);
    }

    /** {@code a.b} may be stored as one key or as two, so every run of segments is tried as a key. */
    private Optional<String> decide(Column column) {
        List<String> segments = List.of(column.name().split("\\.", MOST_SEGMENTS));
        for (int end = 1; end <= segments.size(); end++) {
            String path = String.join(".", segments.subList(0, end));
            // A number is no token, under whatever object: tokens.input is a count.
            Column.Kind kind =
                    end == segments.size() || column.kind() == Column.Kind.NUMBER ? column.kind() : Column.Kind.OTHER;
            for (int start = end - 1; start >= (dotted ? 0 : Math.max(0, end - 2)); start--) {
                List<String> run = segments.subList(start, end);
                if (masks(path, new Column(String.join(".", run), mayBeBuiltIn(run) ? kind : Column.Kind.BOOLEAN))) {
                    return Optional.of(path);
                }
            }
        }
        return Optional.empty();
    }

    /** Two segments may make a built-in name between them, as in {@code card.number}. One that is has been decided. */
    private static boolean mayBeBuiltIn(List<String> run) {
        return run.size() == 1
                || (run.size() == 2 && run.stream().noneMatch(name -> BuiltInNames.matches(name, Column.Kind.OTHER)));
    }

    private boolean masks(String path, Column key) {
        // Built-in names spare booleans, so asking about one asks about the connection's own entries alone.
        Column listed = new Column(key.name(), Column.Kind.BOOLEAN);
        return tables.stream().anyMatch(table -> masking.masksKey(table, path, key))
                || otherNames.stream()
                        .anyMatch(name ->
                                masking.masksKey(name, path, listed) && !masking.masksKey(NO_INDEX, path, listed));
    }
}

package dev.sluice.adapter.sql.catalog;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.derived.Definition;
import dev.sluice.domain.sql.derived.Derivations;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Builds facts from rows of one shape, so that one query brings them. The cells are: the position
 * of the name asked about, the row's role, a schema, a table, a column, the column's type, its position, and the SQL that
 * defines a generated column. A row of the role {@code view} has the view's SQL there, and in place of a column the schema of
 * its unqualified names, if that can differ from the call's.
 */
final class FactRows {
    private static final int SQL = 7;
    private static final Set<String> NO_COLUMNS = Set.of("field", "view", "generated");

    private final List<TableName> asked;
    private final Function<String, Column.Kind> kinds;
    private final Map<TableName, List<CatalogFacts.Table>> tables = new HashMap<>();
    private final Map<TableName, Definition> definitions = new HashMap<>();
    private @Nullable String defaultSchema;

    FactRows(List<TableName> asked, Function<String, Column.Kind> kinds) {
        this.asked = asked;
        this.kinds = kinds;
    }

    /** Takes the rows of one query, whose positions count from {@code first}. Columns come in their order. */
    void add(int first, List<Row> rows) {
        Map<Integer, List<Row>> byName = new HashMap<>();
        for (Row row : rows) {
            if (row.text(1).equals("default")) {
                defaultSchema = row.optional(2);
            } else {
                byName.computeIfAbsent(Integer.valueOf(row.text(0)), _ -> new ArrayList<>())
                        .add(row);
            }
        }
        byName.forEach((n, itsRows) -> {
            tables.put(asked.get(first + n), tables(itsRows));
            definition(itsRows).ifPresent(definition -> definitions.put(asked.get(first + n), definition));
        });
    }

    private static Optional<Definition> definition(List<Row> rows) {
        Map<String, String> generated = new HashMap<>();
        for (Row row : rows) {
            if (row.text(1).equals("view")) {
                return Optional.of(new Definition.View(row.text(SQL), row.optional(4)));
            }
            if (row.cells().size() > SQL && row.optional(SQL) != null) {
                generated.put(row.text(4), row.text(SQL));
            }
        }
        return generated.isEmpty() ? Optional.empty() : Optional.of(new Definition.Generated(generated));
    }

    private List<CatalogFacts.Table> tables(List<Row> rows) {
        Value fields = new Value.Obj(rows.stream()
                .filter(row -> row.text(1).equals("field"))
                .map(row -> new Value.Field(
                        row.text(4), Value.of(kinds.apply(row.text(5)).name())))
                .toList());
        Map<Boolean, List<Row>> roles = rows.stream()
                .filter(row -> !NO_COLUMNS.contains(row.text(1)))
                .collect(Collectors.partitioningBy(row -> row.text(1).equals("relative")));
        List<TableName> relatives = roles.getOrDefault(true, List.of()).stream()
                .map(row -> row.table(2))
                .distinct()
                .toList();
        // Columns that SELECT * leaves out can still be named, so they follow as a second table of the same name.
        return Row.grouped(roles.getOrDefault(false, List.of()), row -> List.of(row.table(2), row.text(1))).stream()
                .sorted(Comparator.comparing(
                        columns -> columns.getFirst().text(1).equals("invisible")))
                .map(columns -> new CatalogFacts.Table(
                        columns.getFirst().table(2),
                        columns.getFirst().text(1).equals("system"),
                        columns.stream()
                                .filter(row -> row.cells().get(4) != null)
                                .map(row -> new Column(row.text(4), kinds.apply(row.text(5))))
                                .toList(),
                        relatives,
                        fields))
                .toList();
    }

    Derivations.Resolved resolved() {
        return new Derivations.Resolved(new CatalogFacts(defaultSchema, tables), definitions);
    }
}

package dev.sluice.adapter.sql.session;

import dev.sluice.adapter.sql.catalog.Row;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What decides the effect of a change on one table. Each engine's catalog gives it in one query, as rows of four cells:
 *
 * <pre>
 * table    schema  name    "t" for a view, or whatever else keeps its rows elsewhere
 * column   name    type    "t" if the engine computes it     in order; the type only if a value must be cast to it
 * defined  name    text                                      its definition, where the type above does not tell it all
 * stores   name    form                                      an expression around ? that gives a value as the column stores it
 * inexact  name                                              a column that does not equal the value that is read from it
 * unlisted name                                              a column that an INSERT without a column list leaves out
 * unique   index   column  "t" if it can be the rows' key    the primary key first; no column for an expression
 * collates index   column  collation                         how a unique index compares, where a query must say so
 * loose    index                                             a unique index on which rows collide that = tells apart
 * indexed  column                                            a column that a foreign key can refer to, though not unique
 * trigger  name    event   "t" if it fires for no rows too
 * related                                                    it has partitions or heirs, or is one
 * heirs                                                      a query of it also gives rows that its keys do not cover
 * filtered                                                   row security applies
 * rewritten                                                 a rule or a module carries out its changes
 * resolves                                                   a constraint resolves conflicts by itself
 * </pre>
 */
public final class TableShape {
    private TableName name;
    private final Set<String> marks = new HashSet<>();
    private final List<String> columns = new ArrayList<>();
    private final Set<String> unlisted = new HashSet<>();
    private final Set<String> computed = new HashSet<>();
    private final Set<String> indexed = new HashSet<>();
    private final Map<String, String> types = new HashMap<>();
    private final Map<String, List<String>> uniques = new LinkedHashMap<>();
    private final Map<String, String> definitions = new HashMap<>();
    private final Map<String, String> forms = new HashMap<>();
    private final Map<String, Map<String, String>> collations = new HashMap<>();
    private final Set<String> inexact = new HashSet<>();
    private final Set<String> loose = new HashSet<>();
    private final Set<String> unfitForKey = new HashSet<>();
    private final List<Trigger> triggers = new ArrayList<>();
    private final List<String> key;

    /** A trigger or rule, on one event: INSERT, UPDATE or DELETE. */
    public record Trigger(String name, String event, boolean firesForNoRows) {}

    /**
     * A unique index.
     *
     * @param columns with an empty name for a part that is more than a column
     * @param collations by column, where a query must name them to compare as the index does
     * @param plain whether two rows collide on it exactly when these columns are equal
     */
    public record Unique(String name, List<String> columns, Map<String, String> collations, boolean plain) {
        /** The collation of each of some columns, or an empty name. */
        public List<String> collationsOf(List<String> some) {
            return some.stream()
                    .map(column -> collations.getOrDefault(column, ""))
                    .toList();
        }

        public boolean isOn(List<String> others) {
            return Set.copyOf(columns).equals(Set.copyOf(others));
        }
    }

    /** With no rows, it is the shape of a table that is not there. */
    public TableShape(TableName asked, List<Row> rows) {
        name = asked;
        for (Row row : rows) {
            marks.add(row.text(0));
            switch (row.text(0)) {
                case "table" -> {
                    name = new TableName(row.text(1), row.text(2));
                    marks.add(row.flag(3) ? "view" : "table");
                }
                case "column" -> {
                    columns.add(row.text(1));
                    Optional.ofNullable(row.optional(2)).ifPresent(type -> types.put(row.text(1), type));
                    if (row.flag(3)) {
                        computed.add(row.text(1));
                    }
                }
                case "defined" -> definitions.put(row.text(1), row.text(2));
                case "stores" -> forms.put(row.text(1), row.text(2));
                case "collates" ->
                    collations
                            .computeIfAbsent(row.text(1), _ -> new HashMap<>())
                            .put(row.text(2), row.text(3));
                case "inexact" -> inexact.add(row.text(1));
                case "loose" -> loose.add(row.text(1));
                case "unlisted" -> unlisted.add(row.text(1));
                case "unique" -> {
                    uniques.computeIfAbsent(row.text(1), _ -> new ArrayList<>()).add(row.text(2));
                    indexed.add(row.text(2));
                    if (!row.flag(3) || row.text(2).isEmpty()) {
                        unfitForKey.add(row.text(1));
                    }
                }
                case "indexed" -> indexed.add(row.text(1));
                case "trigger" -> triggers.add(new Trigger(row.text(1), row.text(2), row.flag(3)));
                default -> {}
            }
        }
        key = uniques.entrySet().stream()
                .filter(index -> !unfitForKey.contains(index.getKey()))
                .map(Map.Entry::getValue)
                .filter(unique -> Collections.disjoint(unique, inexact))
                .findFirst()
                .orElse(List.of());
    }

    /** With its schema, as the catalog spells it. */
    public TableName name() {
        return name;
    }

    public boolean exists() {
        return marks.contains("table");
    }

    public boolean isView() {
        return marks.contains("view");
    }

    /** Whether some of its rows also go by another table's name. */
    public boolean sharesRows() {
        return marks.contains("related");
    }

    public boolean hasHeirs() {
        return marks.contains("heirs");
    }

    public boolean hasRowSecurity() {
        return marks.contains("filtered");
    }

    public boolean isRewritten() {
        return marks.contains("rewritten");
    }

    public boolean resolvesConflicts() {
        return marks.contains("resolves");
    }

    /** The columns that tell its rows apart; none if there are none. */
    public List<String> key() {
        return key;
    }

    public List<Unique> uniques() {
        return uniques.entrySet().stream()
                .map(index -> new Unique(
                        index.getKey(),
                        index.getValue(),
                        collations.getOrDefault(index.getKey(), Map.of()),
                        !index.getValue().contains("")
                                && !loose.contains(index.getKey())
                                && Collections.disjoint(index.getValue(), inexact)))
                .toList();
    }

    /** The catalog's spelling of a column, for engines that take it in any case. */
    public Optional<String> column(String written) {
        return columns.contains(written)
                ? Optional.of(written)
                : columns.stream().filter(written::equalsIgnoreCase).findFirst();
    }

    public List<String> columns() {
        return columns;
    }

    /** What decides how a column stores its values, in the engine's own words. */
    public String definitionOf(String column) {
        return definitions.getOrDefault(column, types.getOrDefault(column, ""));
    }

    public List<String> listedColumns() {
        return columns.stream().filter(column -> !unlisted.contains(column)).toList();
    }

    /** The columns that may change whenever another does. */
    public Set<String> computedColumns() {
        return computed;
    }

    public Set<String> indexedColumns() {
        return indexed;
    }

    public boolean isIndexed(String column) {
        return indexed.contains(column);
    }

    public @Nullable String typeOf(String column) {
        return types.get(column);
    }

    /** An expression around {@code ?} that converts a new value as storing it would; null if a cast to its type does. */
    public @Nullable String formOf(String column) {
        return forms.get(column);
    }

    public List<Trigger> triggers() {
        return triggers;
    }
}

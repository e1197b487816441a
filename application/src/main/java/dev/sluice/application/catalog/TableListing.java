package dev.sluice.application.catalog;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.application.port.out.WholeSchema;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Truncation;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The answer with no target and no search: the database as a whole, then its tables. */
final class TableListing {
    private static final int LARGEST = 5;
    private static final int MOST_OTHER_SCHEMAS = 30;
    private static final Value LAYOUT = Value.texts(List.of("name", "kind", "estimated_rows", "bytes", "comment"));

    private final VisibleCatalog visible;
    private final SchemaPage page;

    TableListing(VisibleCatalog visible, SchemaPage page) {
        this.visible = visible;
        this.page = page;
    }

    void answer(@Nullable String schema) {
        // Only a list of names runs past its first page.
        if (!page.isFirst()) {
            listNames(inOrder(visible.filter(visible.unfiltered().tablesWithoutEstimates())));
            return;
        }
        Catalog.Overview overview = visible.unfiltered().overview();
        List<TableSummary> all = visible.unfiltered().tables();
        List<TableSummary> tables = inOrder(visible.filter(all));
        page.put(overview.facts());
        putSchemas(schemasToShow(overview, schema, all, tables), overview);
        if (visible.holdsKeys()) {
            return;
        }
        if (schema == null && visible.rules().schemas().isEmpty()) {
            putOtherSchemas();
        }
        long bytes = tables.stream().mapToLong(table -> orZero(table.bytes())).sum();
        page.put(new Fields()
                .put("default_schema", visible.speaksSql() ? visible.defaultSchema() : null)
                .put(
                        "bytes",
                        visible.speaksSql() && overview.facts().get("bytes") == null && bytes > 0
                                ? Value.of(bytes)
                                : null)
                .put("table_count", tables.size())
                .put("layout", LAYOUT)
                .put("largest", largest(tables))
                .build());
        if (fitInDetail(tables)) {
            page.list("tables", tables.stream().map(this::detailed));
        } else {
            page.note(
                    "Too many tables for details, so these are names only. Narrow with search or schema, or describe one with target.");
            listNames(tables);
        }
    }

    private List<String> schemasToShow(
            Catalog.Overview overview, @Nullable String schema, List<TableSummary> all, List<TableSummary> permitted) {
        Set<@Nullable String> whollyDenied = new HashSet<>();
        all.forEach(table -> whollyDenied.add(table.name().schema()));
        permitted.forEach(table -> whollyDenied.remove(table.name().schema()));
        List<String> schemas = overview.schemas().keySet().stream()
                .filter(name -> visible.rules().permitsSchema(name) && !whollyDenied.contains(name))
                .toList();
        if (schema == null) {
            return schemas;
        }
        boolean inSchemas = visible.speaksSql() || visible.connection().engine().schemas() == Engine.Schemas.NAMED;
        if (inSchemas && all.isEmpty() && !overview.schemas().containsKey(schema)) {
            throw Code.BAD_ARGUMENT.refusal("The schema " + Truncation.cut(schema, NameHints.LONGEST_NAME)
                    + " does not exist, or the account may not use it. The schemas are: " + NameHints.joined(schemas)
                    + ".");
        }
        return schemas.contains(schema) ? List.of(schema) : List.of();
    }

    private void putOtherSchemas() {
        WholeSchema whole = visible.unfiltered().whole();
        List<String> open = whole.otherSchemas().stream()
                .filter(name -> !visible.rules().restrictsTables() || !isWhollyDenied(whole.tablesIn(name)))
                .limit(MOST_OTHER_SCHEMAS + 1)
                .toList();
        int most = Math.min(MOST_OTHER_SCHEMAS, page.room() / 256);
        if (open.size() > most) {
            page.note("other_schemas has only the first " + most + ".");
        }
        page.put(new Fields()
                .putUnlessEmpty("other_schemas", open.subList(0, Math.min(most, open.size())))
                .build());
    }

    private boolean isWhollyDenied(List<TableName> tables) {
        return !tables.isEmpty() && tables.stream().noneMatch(visible.rules()::permits);
    }

    private void putSchemas(List<String> names, Catalog.Overview overview) {
        List<Value.Field> shown = new ArrayList<>();
        int room = page.room() / 4;
        for (String name : names) {
            Fields about = new Fields()
                    .put(
                            "description",
                            visible.connection().schemaDescriptions().get(name));
            for (Value.Field field :
                    Objects.requireNonNull(overview.schemas().get(name)).fields()) {
                about.put(
                        field.name(),
                        field.value() instanceof Value.Text(String text) ? page.cell(text) : field.value());
            }
            Value.Obj schema = about.build();
            room -= SchemaPage.size(Value.of(name)) + SchemaPage.size(schema);
            if (room < 0) {
                page.note("Schemas not shown: " + (names.size() - shown.size()) + ".");
                break;
            }
            shown.add(new Value.Field(name, schema));
        }
        if (!shown.isEmpty() || visible.holdsKeys()) {
            page.put(new Fields().put("schemas", new Value.Obj(shown)).build());
        }
    }

    /** Null for a list so short that it shows them itself. */
    private @Nullable Value largest(List<TableSummary> tables) {
        List<Value> largest = tables.stream()
                .filter(table -> orZero(table.bytes()) > 0 || orZero(table.rows()) > 0)
                .sorted(Comparator.<TableSummary>comparingLong(table -> -orZero(table.bytes()))
                        .thenComparingLong(table -> -orZero(table.rows())))
                .limit(LARGEST)
                .map(table -> row(table, Value.NULL))
                .toList();
        return largest.isEmpty() || tables.size() <= LARGEST ? null : new Value.Arr(largest);
    }

    private static long orZero(@Nullable Long estimate) {
        return estimate == null ? 0 : estimate;
    }

    private boolean fitInDetail(List<TableSummary> tables) {
        int room = page.room();
        for (TableSummary table : tables) {
            room -= SchemaPage.size(detailed(table));
            if (room < 0) {
                return false;
            }
        }
        return true;
    }

    private Value detailed(TableSummary table) {
        return row(table, page.cell(table.comment()));
    }

    private Value row(TableSummary table, Value comment) {
        return SchemaPage.row(
                Value.of(visible.label(table.name())),
                Value.of(table.kind()),
                SchemaPage.number(table.rows()),
                SchemaPage.number(table.bytes()),
                comment);
    }

    private void listNames(List<TableSummary> tables) {
        page.list("tables", tables.stream().map(table -> Value.of(visible.label(table.name()))));
    }

    private List<TableSummary> inOrder(List<TableSummary> tables) {
        return tables.stream()
                .sorted(Comparator.comparing(TableSummary::name, visible.order()))
                .toList();
    }
}

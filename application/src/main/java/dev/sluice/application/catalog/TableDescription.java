package dev.sluice.application.catalog;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.SchemaObject;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.application.port.out.TableDetail.Clause;
import dev.sluice.application.port.out.TableDetail.ColumnDetail;
import dev.sluice.application.port.out.TableDetail.ForeignKey;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answer to {@code target}: all about each table, routine or type, and how the tables join. */
final class TableDescription {
    private static final int MAX_RELATIVES = 10;
    private static final Value LAYOUT = new Fields()
            .put("columns", Value.texts(List.of("name", "type", "nullable", "default", "comment")))
            .put("indexes", Value.texts(List.of("name", "columns", "unique", "kind", "cardinality")))
            .put("foreign_keys", Value.texts(List.of("columns", "table", "its_columns")))
            .put("referenced_by", Value.texts(List.of("columns", "table", "its_columns")))
            .build();

    private final VisibleCatalog visible;
    private final SchemaPage page;
    private final DefinitionRedactor redactor;

    TableDescription(VisibleCatalog visible, SchemaPage page) {
        this.visible = visible;
        this.page = page;
        this.redactor = new DefinitionRedactor(visible);
    }

    void answer(TargetResolver.Found targets) {
        if (!visible.holdsKeys() && !targets.tables().isEmpty()) {
            page.put(new Fields().put("layout", LAYOUT).build());
        }
        if (visible.speaksSql() && targets.tables().size() > 1) {
            putJoins(targets.tables().stream().map(CatalogFacts.Table::name).toList());
        }
        int room = page.room();
        List<CatalogFacts.Table> tables = targets.tables();
        page.list(
                "tables",
                Stream.concat(
                                IntStream.range(0, tables.size()).mapToObj(n -> describe(tables, n)),
                                targets.objects().stream().map(this::describe))
                        .flatMap(parts -> parts.within(room).stream()));
    }

    // On every page, so that each has the same room and a long table is cut at the same places.
    private void putJoins(List<TableName> tables) {
        List<ForeignKey> joins = openJoins(tables);
        List<String> shown = new ArrayList<>();
        int room = page.room() / 4;
        for (ForeignKey key : joins) {
            String condition = condition(key);
            room -= SchemaPage.size(Value.of(condition));
            if (room < 0) {
                page.note("Joins not shown: " + (joins.size() - shown.size()) + ".");
                break;
            }
            shown.add(condition);
        }
        page.put(new Fields().putUnlessEmpty("joins", shown).build());
    }

    /** Names alone rule out most closed tables. Only one that a chain passes through is worth asking the catalog about. */
    private List<ForeignKey> openJoins(List<TableName> tables) {
        List<ForeignKey> keys = new ArrayList<>(visible.unfiltered().whole().foreignKeys());
        keys.removeIf(key -> !key.ends().allMatch(visible.rules()::permits));
        while (true) {
            List<ForeignKey> joins = ShortestJoins.among(tables, keys);
            Set<TableName> hidden =
                    visible.hidden(joins.stream().flatMap(ForeignKey::ends).collect(Collectors.toSet()));
            if (!keys.removeIf(key -> key.ends().anyMatch(hidden::contains))) {
                return joins;
            }
        }
    }

    private String condition(ForeignKey key) {
        return IntStream.range(0, key.fromColumns().size())
                .mapToObj(n -> visible.label(key.from()) + "."
                        + visible.written(key.fromColumns().get(n)) + " = " + visible.label(key.to()) + "."
                        + visible.written(key.toColumns().get(n)))
                .collect(Collectors.joining(" AND "));
    }

    private TableParts describe(List<CatalogFacts.Table> tables, int place) {
        if (tables.size() > 1 && place % Catalog.DESCRIBED_TOGETHER == 0) {
            visible.prepareToDescribe(tables.stream()
                    .skip(place)
                    .limit(Catalog.DESCRIBED_TOGETHER)
                    .map(CatalogFacts.Table::name)
                    .toList());
        }
        CatalogFacts.Table target = tables.get(place);
        TableDetail stored = visible.unfiltered().describe(target.name()).orElseThrow(() -> absent(target.name()));
        Set<String> masked = redactor.maskedColumns(stored);
        TableDetail detail = redactor.table(stored, masked);
        String label = visible.label(detail.name());
        TableParts parts = new TableParts(label, head(label, detail, target.relatives()));
        for (ColumnDetail column : detail.columns()) {
            String name = column.column().name();
            parts.add("columns", column(column), masked.contains(name) ? name : null);
        }
        detail.indexes().forEach(index -> parts.add("indexes", index(index), null));
        for (ForeignKey key : detail.foreignKeys()) {
            if (key.from().equals(detail.name())) {
                parts.add("foreign_keys", link(key.fromColumns(), key.to(), key.toColumns(), key.actions()), null);
            }
            if (key.to().equals(detail.name())) {
                parts.add("referenced_by", link(key.toColumns(), key.from(), key.fromColumns(), key.actions()), null);
            }
        }
        for (Clause clause : detail.clauses()) {
            parts.add(
                    clause.kind().plural(),
                    SchemaPage.row(Value.of(clause.name()), page.cell(clause.definition())),
                    null);
        }
        return defined(parts, detail.definition());
    }

    private TableParts describe(SchemaObject stored) {
        SchemaObject object = redactor.object(stored);
        String label = visible.label(object.name());
        Value.Obj head = new Fields()
                .put("name", label)
                .put("kind", object.kind())
                .put("comment", cellIfAny(object.comment()))
                .put("arguments", cellIfAny(object.arguments()))
                .put("traits", cellIfAny(object.traits()))
                .build();
        return defined(new TableParts(label, head), object.definition());
    }

    private @Nullable Value cellIfAny(@Nullable String text) {
        return text == null ? null : page.cell(text);
    }

    private TableParts defined(TableParts parts, @Nullable String definition) {
        if (definition != null) {
            parts.define(page.withoutSecrets(definition));
        }
        return parts;
    }

    private Refusal absent(TableName name) {
        return Code.DATABASE_ERROR.refusal(
                visible.holdsKeys()
                        ? "That key does not exist. " + visible.unfiltered().howToFindKeys()
                        : visible.label(name)
                                + " is not a table or view that can be described. Leave target out to list those.");
    }

    private Value.Obj head(String label, TableDetail detail, List<TableName> relatives) {
        Catalog.TableSummary summary = detail.summary();
        Fields head = new Fields()
                .put("name", label)
                .put("kind", summary.kind())
                .put("comment", cellIfAny(summary.comment()))
                .put("estimated_rows", summary.rows())
                .put("bytes", summary.bytes());
        for (Value.Field extra : detail.extras().fields()) {
            Value value = extra.value();
            head.put(extra.name(), value instanceof Value.Text(String text) ? page.cell(text) : value);
        }
        List<String> related = relatives.stream()
                .filter(visible.rules()::permits)
                .sorted(visible.order())
                .map(visible::label)
                .toList();
        return head.putUnlessEmpty("shares_rows_with", related.subList(0, Math.min(related.size(), MAX_RELATIVES)))
                .put("and_others", related.size() > MAX_RELATIVES ? Value.of(related.size() - MAX_RELATIVES) : null)
                .putUnlessEmpty("primary_key", detail.primaryKey())
                .build();
    }

    private Value column(ColumnDetail column) {
        Boolean nullable = column.nullable();
        return SchemaPage.row(
                Value.of(column.column().name()),
                page.cell(column.type()),
                nullable == null ? Value.NULL : Value.of(nullable),
                page.cell(column.defaultValue()),
                page.cell(column.comment()));
    }

    private Value index(TableDetail.Index index) {
        return SchemaPage.row(
                Value.of(index.name()),
                new Value.Arr(index.orderedColumns().stream().map(page::cell).toList()),
                Value.of(index.unique()),
                page.cell(index.kind()),
                SchemaPage.number(index.cardinality()));
    }

    private Value link(List<String> columns, TableName other, List<String> itsColumns, @Nullable String actions) {
        return SchemaPage.row(
                Value.texts(columns), Value.of(visible.label(other)), Value.texts(itsColumns), Value.of(actions));
    }
}

package dev.sluice.application.catalog;

import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.application.port.out.SchemaObject;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.application.port.out.TableDetail.ForeignKey;
import dev.sluice.application.port.out.WholeSchema;
import dev.sluice.domain.name.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One side of a comparison: the tables and objects that it may list. They are not yet redacted.
 *
 * @param missing for each name in {@code target} that it lacks, a sentence that says so
 * @param schemas those in which it lists any table
 */
record SchemaSnapshot(
        @Nullable String defaultSchema,
        Set<String> schemas,
        List<TableDetail> tables,
        List<SchemaObject> objects,
        Set<String> unseenKinds,
        Map<String, String> missing) {
    /** @param found what {@code target} names; null for everything */
    static SchemaSnapshot of(VisibleCatalog visible, TargetResolver.@Nullable Found found) {
        WholeSchema whole = visible.unfiltered().whole();
        List<TableDetail> all = whole.tables();
        Set<TableName> open = visible
                .filter(all.stream().map(TableDetail::summary).toList())
                .stream()
                .map(TableSummary::name)
                .collect(Collectors.toCollection(HashSet::new));
        Set<String> schemas =
                open.stream().flatMap(name -> Stream.ofNullable(name.schema())).collect(Collectors.toSet());
        if (found != null) {
            open.retainAll(found.tables().stream()
                    .map(table -> visible.placed(table.name()))
                    .collect(Collectors.toSet()));
        }
        return new SchemaSnapshot(
                visible.placed(TableName.of("")).schema(),
                schemas,
                all.stream().filter(table -> open.contains(table.name())).toList(),
                found == null
                        ? whole.objects(null).stream()
                                .filter(object -> visible.showsObject(object.name()))
                                .toList()
                        : found.objects(),
                whole.unseenKinds(),
                found == null ? Map.of() : found.missing());
    }

    /**
     * Whether the two default schemas stand for each other, as {@code shop_dev} and {@code shop} do. They do not if either
     * side has tables in both.
     */
    boolean pairsWith(SchemaSnapshot other) {
        return Objects.equals(defaultSchema, other.defaultSchema)
                || !(lists(other.defaultSchema) || other.lists(defaultSchema));
    }

    boolean lacksCode() {
        return tables.stream().anyMatch(table -> table.summary().kind().endsWith("view") && table.definition() == null)
                || objects.stream().anyMatch(object -> object.isRoutine() && object.definition() == null);
    }

    private boolean lists(@Nullable String schema) {
        return schema != null && schemas.contains(schema);
    }

    /** The same, with no schema in the names that have the default one. */
    SchemaSnapshot relative() {
        return new SchemaSnapshot(
                defaultSchema,
                schemas,
                tables.stream().map(this::relative).toList(),
                objects.stream().map(this::relative).toList(),
                unseenKinds,
                missing);
    }

    private TableName relative(TableName name) {
        return Objects.equals(name.schema(), defaultSchema) ? TableName.of(name.name()) : name;
    }

    private TableDetail relative(TableDetail table) {
        return new TableDetail(
                new TableSummary(
                        relative(table.name()),
                        table.summary().kind(),
                        null,
                        null,
                        table.summary().comment()),
                table.columns(),
                table.primaryKey(),
                table.indexes(),
                table.foreignKeys().stream()
                        .map(key -> new ForeignKey(
                                relative(key.from()),
                                key.fromColumns(),
                                relative(key.to()),
                                key.toColumns(),
                                key.actions()))
                        .toList(),
                table.clauses(),
                table.extras(),
                table.definition());
    }

    private SchemaObject relative(SchemaObject object) {
        Map<TableName, Set<String>> usedBy = new HashMap<>();
        object.usedBy().forEach((table, columns) -> usedBy.put(relative(table), columns));
        return new SchemaObject(
                relative(object.name()),
                object.kind(),
                object.comment(),
                object.arguments(),
                object.traits(),
                object.definition(),
                usedBy);
    }
}

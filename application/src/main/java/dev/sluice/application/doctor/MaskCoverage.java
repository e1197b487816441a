package dev.sluice.application.doctor;

import dev.sluice.application.catalog.MaskedColumns;
import dev.sluice.application.pipeline.Inspection;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.PersonalNames;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Lists the masked columns and the entries that match none, and has the other columns sampled. */
final class MaskCoverage {
    private static final int SQL_BATCH = 200;
    private static final int MOST_TABLES = 20_000;

    /** Each collection costs a sample, and each index a mapping. */
    private static final int MOST_COLLECTIONS = 200;

    /** Reading these could run a long query or reach another server, and their rows are mostly some table's. */
    private static final List<String> NOT_SAMPLED = List.of("view", "alias", "foreign", "nickname", "virtual");

    private final ConnectionSpec connection;
    private final Inspection inspection;
    private final Report report;
    private final List<String> masked = new ArrayList<>();
    private final Map<TableName, List<Column>> unmasked = new LinkedHashMap<>();
    private final Map<String, List<Glob>> idle = new LinkedHashMap<>();

    private record Examined(CatalogFacts.Table table, Set<String> masked) {}

    MaskCoverage(ConnectionSpec connection, Inspection inspection, Report report) {
        this.connection = connection;
        this.inspection = inspection;
        this.report = report;
        Masking masking = connection.masking();
        idle.put("mask", new ArrayList<>(masking.strict()));
        idle.put(
                "pseudonymize",
                new ArrayList<>(masking.mask().stream()
                        .filter(entry -> !masking.strict().contains(entry))
                        .toList()));
        idle.put("unmask", new ArrayList<>(masking.unmask()));
        idle.put("lookup", new ArrayList<>(masking.lookup()));
        idle.values()
                .forEach(entries -> entries.removeIf(entry -> entry.pattern().equals(PersonalNames.PRESET)));
    }

    void check(List<Catalog.TableSummary> visible) {
        boolean sql = connection.engine().speaksSql();
        List<Catalog.TableSummary> tables =
                visible.stream().limit(sql ? MOST_TABLES : MOST_COLLECTIONS).toList();
        for (List<TableName> batch : batches(tables, sql)) {
            report.whileShowing(
                            "Reading columns",
                            () -> inspection.withCatalog(connection, catalog -> examine(catalog, batch)))
                    .forEach(this::record);
        }
        String scope = tables.size() < visible.size() ? " in the first " + tables.size() + " tables" : "";
        report.ok(masked.isEmpty() ? "No column" + scope + " has a masked name." : "Masked" + scope + ":");
        report.detail(masked);
        idle.forEach((key, entries) -> {
            if (!entries.isEmpty()) {
                report.note("These " + key + " entries match no column" + scope
                        + ", though they still apply inside JSON: " + entries);
            }
        });
        visible.stream()
                .filter(table -> NOT_SAMPLED.stream().anyMatch(table.kind()::contains))
                .forEach(table -> unmasked.remove(table.name()));
        new UnmaskedSample(connection, inspection, report).ofTables(unmasked);
    }

    /** A batch has the time of one call. To sample a view is to run it, so no batch samples two. */
    private static List<List<TableName>> batches(List<Catalog.TableSummary> tables, boolean sql) {
        List<List<TableName>> batches = new ArrayList<>();
        for (Catalog.TableSummary table : tables) {
            if (batches.isEmpty()
                    || batches.getLast().size() == (sql ? SQL_BATCH : Catalog.DESCRIBED_TOGETHER)
                    || (!sql && table.kind().equals("view"))) {
                batches.add(new ArrayList<>());
            }
            batches.getLast().add(table.name());
        }
        return batches;
    }

    private List<Examined> examine(Catalog catalog, List<TableName> batch) {
        CatalogFacts facts = catalog.facts(Set.copyOf(batch));
        if (!connection.engine().speaksSql()) {
            catalog.prepareToDescribe(batch);
        }
        return batch.stream()
                .flatMap(name -> MaskedColumns.tablesNamed(name, connection, catalog, facts))
                .map(table -> new Examined(table, MaskedColumns.of(connection, catalog, table, facts)))
                .toList();
    }

    private void record(Examined examined) {
        CatalogFacts.Table table = examined.table();
        List<String> names = table.columns().stream()
                .map(Column::name)
                .filter(examined.masked()::contains)
                .toList();
        if (!names.isEmpty()) {
            masked.add(table.name() + ": " + String.join(", ", names));
        }
        unmasked.putIfAbsent(
                table.name(),
                table.columns().stream()
                        .filter(column -> !names.contains(column.name()))
                        .toList());
        idle.values()
                .forEach(entries -> entries.removeIf(
                        entry -> table.columns().stream().anyMatch(column -> matches(entry, table, column.name()))));
    }

    private boolean matches(Glob entry, CatalogFacts.Table table, String path) {
        // No built-in name masks a boolean, so only the entry can.
        Column key = new Column(
                connection.engine().speaksSql() ? path : path.substring(path.lastIndexOf('.') + 1),
                Column.Kind.BOOLEAN);
        Masking alone = new Masking(List.of(entry), List.of());
        return Stream.concat(Stream.of(table.name()), table.relatives().stream())
                .anyMatch(name -> alone.masksKey(name, path, key));
    }
}

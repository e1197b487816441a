package dev.sluice.application.doctor;

import dev.sluice.application.catalog.MaskedColumns;
import dev.sluice.application.pipeline.Inspection;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableAccess;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists what is masked, and finds the rules that match nothing: a misspelt one protects nothing, silently. */
final class PolicyCoverage {
    private static final int SQL_BATCH = 200;
    private static final int MOST_TABLES = 20_000;
    /** Each collection costs a sample, and each index a mapping. */
    private static final int MOST_COLLECTIONS = 200;

    private final ConnectionSpec connection;
    private final Inspection inspection;
    private final Report report;
    private final List<String> masked = new ArrayList<>();
    private final List<Glob> idleMasks;

    PolicyCoverage(ConnectionSpec connection, Inspection inspection, Report report) {
        this.connection = connection;
        this.inspection = inspection;
        this.report = report;
        this.idleMasks = new ArrayList<>(connection.masking().mask());
    }

    void check() {
        if (connection.masking().isOff()) {
            report.warn("Masking is off: unmask has \"*\".");
        }
        if (!connection.engine().has(Capability.TABLES)) {
            if (!connection.masking().isOff()) {
                report.note(
                        "Keys and fields are masked by name as they are read. Listing them would take a full scan.");
            }
            return;
        }
        List<TableName> tables =
                report
                        .whileShowing("Listing tables", () -> inspection.withCatalog(connection, Catalog::tables))
                        .stream()
                        .map(Catalog.TableSummary::name)
                        .toList();
        TableRules rules = connection.tables();
        List<TableName> visible = tables.stream().filter(rules::permits).toList();
        report.ok(Report.count(visible.size(), "table") + " in reach"
                + (visible.size() == tables.size()
                        ? "."
                        : ", and " + (tables.size() - visible.size()) + " kept out by rules."));
        warnOfIdle("allow_tables", rules.allow(), tables);
        warnOfIdle("deny_tables", rules.deny(), tables);
        warnOfIdle(
                "table_access",
                rules.access().entries().stream()
                        .map(TableAccess.Entry::pattern)
                        .toList(),
                tables);
        listNarrowed(visible);
        for (String schema : rules.schemas()) {
            if (tables.stream().noneMatch(table -> table.schema() == null || schema.equals(table.schema()))) {
                report.warn("schemas has \"" + schema + "\", where no table was found. Check its spelling and case.");
            }
        }
        if (!connection.masking().isOff()) {
            listMasked(visible);
        }
    }

    /** Shows which entry has won where several match. */
    private void listNarrowed(List<TableName> visible) {
        Map<String, List<String>> tablesByAccess = new TreeMap<>();
        for (TableName table : visible) {
            Set<Permission> allowed = connection.accessOn(table);
            if (!allowed.equals(connection.access())) {
                tablesByAccess
                        .computeIfAbsent(
                                allowed.stream()
                                        .filter(permission -> permission.subject() != Permission.Subject.ROUTINES)
                                        .map(Permission::label)
                                        .collect(Collectors.joining(", ")),
                                _ -> new ArrayList<>())
                        .add(table.toString());
            }
        }
        tablesByAccess.forEach((access, tables) -> report.ok("Only " + access + " on: " + String.join(", ", tables)));
    }

    private void warnOfIdle(String key, List<Glob> patterns, List<TableName> tables) {
        for (Glob pattern : patterns) {
            TableRules alone = new TableRules(
                    List.of(), List.of(pattern), List.of(), connection.tables().dotsQualify());
            if (tables.stream().noneMatch(alone::permits)) {
                report.warn(key + " has \"" + pattern + "\", which matches no listed table. Check its spelling.");
            }
        }
    }

    private void listMasked(List<TableName> visible) {
        boolean sql = connection.engine().speaksSql();
        int examined = Math.min(visible.size(), sql ? MOST_TABLES : MOST_COLLECTIONS);
        int step = sql ? SQL_BATCH : 1;
        for (int from = 0; from < examined; from += step) {
            List<TableName> batch = visible.subList(from, Math.min(from + step, examined));
            report.whileShowing(
                            "Reading columns",
                            () -> inspection.withCatalog(connection, catalog -> examine(catalog, batch)))
                    .forEach(this::record);
        }
        String scope = examined < visible.size() ? " in the first " + examined + " tables" : "";
        report.ok(masked.isEmpty() ? "No column" + scope + " has a masked name." : "Masked" + scope + ":");
        report.detail(masked);
        if (!idleMasks.isEmpty()) {
            report.note("These mask entries match no column" + scope + ", though they still apply inside JSON: "
                    + idleMasks);
        }
    }

    private record Examined(CatalogFacts.Table table, Set<String> masked) {}

    private List<Examined> examine(Catalog catalog, List<TableName> batch) {
        CatalogFacts facts = catalog.facts(Set.copyOf(batch));
        return columns(catalog, batch, facts).stream()
                .map(table -> new Examined(table, MaskedColumns.of(connection, catalog, table, facts)))
                .toList();
    }

    private List<CatalogFacts.Table> columns(Catalog catalog, List<TableName> batch, CatalogFacts facts) {
        if (connection.engine().speaksSql()) {
            return batch.stream().flatMap(name -> facts.resolve(name).stream()).toList();
        }
        return batch.stream()
                .flatMap(name -> catalog.describe(name).stream())
                .map(detail -> new CatalogFacts.Table(
                        detail.summary().name(),
                        false,
                        detail.columns().stream()
                                .map(TableDetail.ColumnDetail::column)
                                .toList(),
                        List.of()))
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
        idleMasks.removeIf(entry -> table.columns().stream()
                // No built-in name masks a boolean, so only the entry can.
                .map(column -> new Column(column.name(), Column.Kind.BOOLEAN))
                .anyMatch(column -> masks(new Masking(List.of(entry), List.of()), table, column)));
    }

    private boolean masks(Masking masking, CatalogFacts.Table table, Column column) {
        String path = column.name();
        String key = connection.engine().speaksSql() ? path : path.substring(path.lastIndexOf('.') + 1);
        return Stream.concat(Stream.of(table.name()), table.relatives().stream())
                .anyMatch(name -> masking.masksKey(name, path, new Column(key, column.kind())));
    }
}

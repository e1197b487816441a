package dev.sluice.application.doctor;

import dev.sluice.application.pipeline.Inspection;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.connection.TableAccess;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Says which tables are in reach, and finds the rules that match nothing: a misspelt one protects nothing, silently. */
final class PolicyCoverage {
    private static final int VIEWS_PER_QUESTION = 100;

    private final ConnectionSpec connection;
    private final Inspection inspection;
    private final Report report;

    PolicyCoverage(ConnectionSpec connection, Inspection inspection, Report report) {
        this.connection = connection;
        this.inspection = inspection;
        this.report = report;
    }

    void check() {
        if (connection.masking().isOff()) {
            report.warn("Masking is off: unmask has \"*\".");
        }
        if (!connection.engine().has(Capability.TABLES)) {
            if (!connection.masking().isOff()) {
                report.note(
                        "Keys and fields are masked by name as they are read. Listing them would take a full scan.");
                new UnmaskedSample(connection, inspection, report).ofKeys();
            }
            return;
        }
        List<Catalog.TableSummary> listed =
                report.whileShowing("Listing tables", () -> inspection.withCatalog(connection, Catalog::tables));
        List<TableName> tables = listed.stream().map(Catalog.TableSummary::name).toList();
        TableRules rules = connection.tables();
        List<Catalog.TableSummary> permitted =
                listed.stream().filter(table -> rules.permits(table.name())).toList();
        List<TableName> views = permitted.stream()
                .filter(table -> table.kind().endsWith("view"))
                .map(Catalog.TableSummary::name)
                .toList();
        CatalogFacts facts = factsOf(views);
        List<TableName> denied =
                views.stream().filter(view -> facts.readsDenied(view, rules)).toList();
        List<Catalog.TableSummary> visible = permitted.stream()
                .filter(table -> !denied.contains(table.name()))
                .toList();
        report.ok(Report.count(visible.size(), "table") + " in reach"
                + (visible.size() == tables.size()
                        ? "."
                        : ", and " + (tables.size() - visible.size()) + " kept out by rules."));
        warnOfIdle("allow_tables", rules.allow(), tables);
        warnOfIdle("deny_tables", rules.deny(), tables);
        warnOfIdle("trusted_views", rules.trusted(), tables);
        if (!denied.isEmpty()) {
            report.note("These views read a denied table, and are kept out unless trusted_views names them: "
                    + joined(denied));
        }
        warnOfUnreadViews(views, facts);
        warnOfIdle(
                "table_access",
                rules.access().entries().stream()
                        .map(TableAccess.Entry::pattern)
                        .toList(),
                tables);
        listNarrowed(visible.stream().map(Catalog.TableSummary::name).toList());
        for (String schema : rules.schemas()) {
            if (tables.stream().noneMatch(table -> table.schema() == null || schema.equals(table.schema()))) {
                report.warn("schemas has \"" + schema + "\", where no table was found. Check its spelling and case.");
            }
        }
        if (!connection.masking().isOff()) {
            new MaskCoverage(connection, inspection, report).check(visible);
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

    private CatalogFacts factsOf(List<TableName> views) {
        CatalogFacts facts = CatalogFacts.NONE;
        for (int from = 0; from < views.size(); from += VIEWS_PER_QUESTION) {
            Set<TableName> batch = Set.copyOf(views.subList(from, Math.min(from + VIEWS_PER_QUESTION, views.size())));
            facts = facts.and(report.whileShowing(
                    "Reading views", () -> inspection.withCatalog(connection, catalog -> catalog.facts(batch))));
        }
        return facts;
    }

    private void warnOfUnreadViews(List<TableName> views, CatalogFacts facts) {
        List<TableName> unread = views.stream()
                .filter(view -> !facts.derivation(view).understood())
                .toList();
        if (!unread.isEmpty()) {
            report.warn(
                    "The definitions of these views are hidden from the account, or could not be read: "
                            + joined(unread)
                            + "\nTheir columns are masked by name alone, and deny_tables may not see what they read. The grants above show definitions.");
        }
        List<TableName> blind = views.stream()
                .filter(view -> facts.behind(view).stream()
                        .anyMatch(source -> facts.resolve(source).isEmpty()))
                .toList();
        if (!blind.isEmpty()) {
            report.note(
                    "These views read something that the account cannot see. If that is a view too, it is not followed: "
                            + joined(blind));
        }
    }

    private static String joined(List<TableName> tables) {
        return tables.stream().map(TableName::toString).collect(Collectors.joining(", "));
    }
}

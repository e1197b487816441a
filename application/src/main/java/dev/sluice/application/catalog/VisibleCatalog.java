package dev.sluice.application.catalog;

import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.TableName;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A catalog as one call may see it: the table rules applied, and names written as the caller should write them. */
final class VisibleCatalog {
    private final ConnectionSpec connection;
    private final Catalog catalog;
    private final @Nullable String callSchema;
    private final Set<TableName> asked = new HashSet<>();
    private @Nullable CatalogFacts known;

    VisibleCatalog(ConnectionSpec connection, Catalog catalog, @Nullable String callSchema) {
        this.connection = connection;
        this.catalog = catalog;
        this.callSchema = callSchema;
    }

    ConnectionSpec connection() {
        return connection;
    }

    boolean speaksSql() {
        return connection.engine().speaksSql();
    }

    /** Keys are too many to list, and their names may themselves be sensitive. */
    boolean holdsKeys() {
        return !connection.engine().has(Capability.TABLES);
    }

    /** A table's or column's name, in quotes if a query needs them. */
    String written(String name) {
        return speaksSql() ? catalog.dialect().names().written(name) : name;
    }

    TableRules rules() {
        return connection.tables();
    }

    /** The catalog with nothing left out. Whatever is shown of it must pass a check here first. */
    Catalog unfiltered() {
        return catalog;
    }

    /** Of these names, and of all that this call has asked about before. */
    CatalogFacts facts(Set<TableName> names) {
        Set<TableName> missing = new HashSet<>(names);
        missing.removeAll(asked);
        if (known == null || !missing.isEmpty()) {
            CatalogFacts more = catalog.facts(missing);
            known = known == null ? more : known.and(more);
            asked.addAll(missing);
        }
        return known;
    }

    /** Guesses at the table's schema, so that all can be fetched at once. A wrong guess costs only time. */
    void expectToDescribe(List<TableName> readings) {
        TableName name = readings.getFirst();
        String home = Objects.requireNonNullElseGet(
                rules().schemaFor(callSchema),
                () -> catalog.usualSchema().orElse(connection.endpoint().database()));
        TableName likeliest = name.schema() == null ? new TableName(home, name.name()) : name;
        if (rules().permits(likeliest)) {
            catalog.expectToDescribe(Set.copyOf(readings), likeliest);
        }
    }

    /** Masking will want their facts too. */
    void prepareToDescribe(List<TableName> tables) {
        var _ = facts(tables.stream().map(this::placed).collect(Collectors.toSet()));
        catalog.prepareToDescribe(tables);
    }

    /** The name with its schema, on an engine whose names have one. */
    TableName placed(TableName name) {
        boolean inSchemas = speaksSql() || connection.engine().schemas() == Engine.Schemas.NAMED;
        return name.schema() == null && inSchemas ? new TableName(defaultSchema(), name.name()) : name;
    }

    /** The rules judge a routine or a type by its name, as they would a table's. */
    boolean showsObject(TableName name) {
        return rules().permits(placed(name));
    }

    /** The schema that a name without one means. */
    @Nullable
    String defaultSchema() {
        if (speaksSql()) {
            return facts(Set.of()).defaultSchema();
        }
        if (callSchema != null) {
            return callSchema;
        }
        return rules().schemas().isEmpty()
                ? connection.endpoint().database()
                : rules().schemas().getFirst();
    }

    /** The tables that the rules permit. */
    List<TableSummary> filter(List<TableSummary> tables) {
        if (!rules().restrictsAnything()) {
            return tables;
        }
        List<TableSummary> permitted =
                tables.stream().filter(table -> rules().permits(table.name())).toList();

        // An alias, a child table, a full-text index or a view is denied with whatever it shares rows with.
        Set<TableName> hidden = hidden(permitted.stream()
                .filter(table -> table.kind().endsWith("view")
                        ? !rules().deny().isEmpty()
                        : speaksSql() && !table.kind().equals("table"))
                .map(TableSummary::name)
                .collect(Collectors.toSet()));
        return permitted.stream()
                .filter(table -> !hidden.contains(table.name()))
                .toList();
    }

    /** The routines and types that the rules permit. Overloads are listed once. */
    List<TableSummary> objectNames() {
        return catalog.whole().objectNames().stream()
                .filter(object -> showsObject(object.name()))
                .distinct()
                .toList();
    }

    List<TableName> tableNames() {
        return filter(catalog.tablesWithoutEstimates()).stream()
                .map(TableSummary::name)
                .toList();
    }

    /** Those of the names that lead to something denied. */
    Set<TableName> hidden(Set<TableName> names) {
        if (names.isEmpty() || !rules().restrictsAnything()) {
            return Set.of();
        }
        CatalogFacts facts = facts(names);
        return names.stream().filter(name -> !shows(name, facts)).collect(Collectors.toSet());
    }

    boolean shows(TableName name, CatalogFacts facts) {
        return facts.isOpen(name, rules(), callSchema);
    }

    /** The default schema first, then by schema and name. */
    Comparator<TableName> order() {
        String first = defaultSchema();
        return Comparator.comparing((TableName table) -> !Objects.equals(table.schema(), first))
                .thenComparing(table -> Objects.requireNonNullElse(table.schema(), ""))
                .thenComparing(TableName::name);
    }

    /** The shortest form that names the table in a query or as a target. */
    String label(TableName table) {
        String schema = table.schema();
        String name = written(table.name());
        if (schema == null || schema.equals(defaultSchema())) {
            return name;
        }
        return speaksSql() ? written(schema) + "." + name : name + " (schema " + schema + ")";
    }
}

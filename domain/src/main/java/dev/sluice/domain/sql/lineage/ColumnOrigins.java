package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.CredentialTables;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.ClosedCatalogs;
import dev.sluice.domain.sql.dialect.Quirk;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which columns of which tables are masked, from the connection's masking and the catalog's facts. */
record ColumnOrigins(AnalysisContext context) {

    /** Whether some entry, such as {@code customers.phone}, decides by table. */
    boolean dependOnTable() {
        return masking().coversPersonal()
                || Stream.concat(masking().mask().stream(), masking().unmask().stream())
                        .anyMatch(entry -> entry.pattern().contains("."));
    }

    /** The columns of {@code SELECT *}. */
    List<ResultColumn> columns(TableName name) {
        BatchHistory history = context.history();
        boolean closed = closes(catalogs -> catalogs.covers(name.name()));

        List<CatalogFacts.Table> found = context.facts().resolve(name);
        // On some engines a view reads whichever table has the name by now.
        boolean redirected =
                !masking().isOff() && context.facts().behind(name).stream().anyMatch(history::rebound);
        if (found.isEmpty() || history.rebound(name) || redirected) {
            if (redirected || history.movedHiddenValues() || hidesMoreThanNamesSay(name)) {
                throw Code.MASKED_COLUMN.refusal("What " + name
                        + " holds is not known at this point of the batch. Send this statement in a call of its own.");
            }
            boolean untrusted = closed || (history.changed(name) && !masking().isOff());
            return List.of(untrusted ? ResultColumn.closed(name.name()) : ResultColumn.UNKNOWN);
        }
        CatalogFacts.Table table = found.getFirst();
        if (copiesMaskedTerms(table)) {
            throw Code.MASKED_COLUMN.refusal(name + " holds another table's values under other names. Query "
                    + table.relatives().getFirst().name() + " itself.");
        }
        List<ResultColumn> columns = stored(name, table);
        if (history.reshaped()) {
            columns.replaceAll(ResultColumn::unplaced);
            columns.add(ResultColumn.UNKNOWN);
        }
        return columns;
    }

    /** Whether it is a part of a full-text table, whose values it holds under other names. */
    boolean copiesMaskedTerms(CatalogFacts.Table table) {
        if (table.relatives().isEmpty()
                || !context.has(Quirk.FULL_TEXT_TABLES)
                || masking().isOff()) {
            return false;
        }
        return context.dialect().fullTextNames().shadowEndings().stream()
                        .anyMatch(ResultColumn.key(table.name().name())::endsWith)
                || NestedFields.listsMaskedTerms(context, table);
    }

    /** Whether masking by name alone would miss something: a derived column, a field inside a row, or a full-text index. */
    boolean hidesMoreThanNamesSay(TableName name) {
        List<CatalogFacts.Table> found = context.facts().resolve(name);
        if (found.isEmpty() || masking().isOff()) {
            return false;
        }
        // A full-text table is one with hidden columns.
        boolean fullText = context.has(Quirk.FULL_TEXT_TABLES);
        return (fullText && !found.getFirst().relatives().isEmpty())
                || found.stream()
                        .anyMatch(table -> table.columns().stream()
                                .anyMatch(
                                        column -> origin(table, column) == null && origin(name, table, column) != null))
                || stored(name, found.getFirst()).stream()
                        .map(ResultColumn::origin)
                        .anyMatch(origin -> origin != null && (origin.isRow() || (fullText && found.size() > 1)));
    }

    /** Columns that {@code *} leaves out but that can be named. */
    List<ResultColumn> hiddenColumns(TableName name) {
        List<CatalogFacts.Table> found = context.facts().resolve(name);
        return found.size() < 2 ? List.of() : stored(name, found.getLast());
    }

    /** What any function of this name may return. */
    List<ResultColumn> resultColumns(String function) {
        List<ResultColumn> columns = new ArrayList<>();
        for (CatalogFacts.Table table : context.facts().resolve(TableFunctions.factsName(function))) {
            for (Column column : table.columns()) {
                Origin origin = context.either(byName(column), NestedFields.row(context, table, column));
                if (origin != null || !column.name().isEmpty()) {
                    columns.add(new ResultColumn(column.name(), origin, ResultColumn.Kind.STORED, false));
                }
            }
        }
        context.work().spend(columns.size() * 10);
        return columns.isEmpty() ? List.of(ResultColumn.UNKNOWN) : columns;
    }

    private List<ResultColumn> stored(TableName name, CatalogFacts.Table table) {
        context.work().spend(table.columns().size() * 10);
        List<ResultColumn> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            Origin origin = context.either(origin(name, table, column), NestedFields.row(context, table, column));
            columns.add(new ResultColumn(column.name(), origin, ResultColumn.Kind.STORED, true));
        }
        return columns;
    }

    /** Whether the table has a masked number, which may be its integer key. */
    boolean masksNumberIn(@Nullable TableName name) {
        context.work().spend(context.facts().tables().size());
        return context.facts().tables().values().stream()
                .flatMap(List::stream)
                .filter(table -> table.name().equals(name))
                .anyMatch(table -> {
                    context.work().spend(table.columns().size() * 10);
                    return table.columns().stream()
                            .anyMatch(column -> column.kind() == Column.Kind.NUMBER && origin(table, column) != null);
                });
    }

    /** What masks a column of the table that a name leads to, or any column that it is made from. */
    @Nullable
    Origin origin(TableName name, CatalogFacts.Table table, Column column) {
        return context.either(origin(table, column), new DerivedOrigins(context).of(name, table, column));
    }

    /** What masks the column itself. */
    @Nullable
    Origin origin(CatalogFacts.Table table, Column column) {
        boolean masked = masking()
                .masks(
                        table.name(),
                        table.columns(),
                        context.bindsLate() ? new Column(column.name(), Column.Kind.OTHER) : column);
        // A partition's rows are its parent's too, but an exemption for the parent is no reason to mask them.
        for (TableName relative : table.relatives()) {
            masked |= masking().masks(relative, table.columns(), column)
                    && (masking().mayMask(column.name())
                            || CredentialTables.mayBe(relative)
                            || masking().coversPeopleIn(relative));
        }
        if (masked) {
            return new Origin(table.name(), column.name(), false).with(Leeway.of(masking(), table, column));
        }
        return context.dialect().closedCatalogs().appliesTo(table) ? closed(table.name(), column.name()) : null;
    }

    /** Whether the catalogs that are closed in this call pass a test. */
    boolean closes(Predicate<ClosedCatalogs> test) {
        ClosedCatalogs catalogs = context.dialect().closedCatalogs();
        return test.test(catalogs) || (test.test(catalogs.ofDefaults()) && ColumnDefaults.anyMasked(context));
    }

    // These may show a denied table's rows, so only an entry that names the catalog opens them.
    private @Nullable Origin closed(TableName table, String column) {
        ClosedCatalogs catalogs = context.dialect().closedCatalogs();
        String key = ResultColumn.key(column);
        return catalogs.content(table.name(), key)
                .or(() ->
                        catalogs.ofDefaults().content(table.name(), key).filter(_ -> ColumnDefaults.anyMasked(context)))
                .filter(_ -> masking().unmask().stream()
                        .noneMatch(
                                entry -> entry.pattern().contains(".") && entry.matches(table.name() + "." + column)))
                .map(content -> new Origin(table, column, content == ClosedCatalogs.Content.QUERY_TEXT))
                .orElse(null);
    }

    /** Whether the engine could resolve the name to a masked column. */
    boolean couldNameMasked(String name) {
        if (context.has(Quirk.EXACT_COLUMN_NAMES)) {
            return masking().mayMask(name);
        }
        return masking().mayMaskInAnyCase(name)
                || (!ResultColumn.isPlain(name)
                        && (masking().mayMaskInAnyCase(ResultColumn.key(name))
                                || !masking().mask().isEmpty()));
    }

    /** Decides a column whose table is not known, by its name and type alone. */
    @Nullable
    Origin byName(Column column) {
        return among(ResultColumn.UNKNOWN, column);
    }

    /** The same for one of some unknown columns, which may be those of a closed catalog. */
    @Nullable
    Origin among(ResultColumn unknown, Column column) {
        String name =
                context.has(Quirk.NUMBERED_DUPLICATES) ? ResultColumn.withoutNumber(column.name()) : column.name();
        if (masking().masks(null, new Column(name, column.kind()))) {
            return new Origin(null, name, false);
        }
        return unknown.kind() == ResultColumn.Kind.UNKNOWN_AND_CLOSED
                ? closed(TableName.of(unknown.name()), name)
                : null;
    }

    private Masking masking() {
        return context.masking();
    }
}

package dev.sluice.adapter.sql.preview;

import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.adapter.sql.session.Vendor;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.pipeline.Preview;
import dev.sluice.application.port.out.Effect;
import dev.sluice.application.port.out.Effect.Change;
import dev.sluice.application.port.out.Effect.Count;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.RowChange;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.sql.SqlStatement.Kind;
import dev.sluice.domain.sql.SqlStatement.Trait;
import dev.sluice.domain.sql.SqlText;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Previews statements of a write in order, each as the earlier ones that it was given would leave the database. */
public final class BatchPreview {
    private final Approved request;
    private final SqlOperation operation;

    private final Preview preview;
    private final Purpose purpose;
    private final TableReader tables;
    private final ViewTargets views;
    private final DefinitionPreview definitions;
    private final Footprint footprint = new Footprint();
    private final List<SqlStatement> earlier = new ArrayList<>();
    private final List<Runnable> sampling = new ArrayList<>();

    public BatchPreview(Vendor vendor, TableReader tables, Approved request, Preview preview, Purpose purpose) {
        this.request = request;
        this.operation = request.operation(SqlOperation.class);

        this.preview = preview;
        this.purpose = purpose;
        this.tables = tables;
        this.views = ViewTargets.on(vendor, tables, request, operation.dialect());
        preview.resolveWith(views.catalog()::facts);
        this.definitions = new DefinitionPreview(vendor, tables.inquiry, preview);
    }

    /** Holds what views and foreign keys would make of a statement to {@code table_access}. It reads no row. */
    public void requireCascades(int index) {
        if (request.connection().tables().access().narrowsAnything()) {
            new CascadeAccess(tables, views, preview).require(operation.needs(index, request.facts()));
        }
    }

    /** What a statement does by itself that could lead to a cascade. */
    public CascadeWatch.Reach reach(int index) {
        SqlStatement statement = operation.statements().get(index);
        boolean changesRows =
                statement.kind() == Kind.CHANGE || statement.kind() == Kind.QUERY || statement.is(Trait.NESTED_CHANGE);
        return changesRows
                ? new CascadeWatch.Reach(operation.needs(index, request.facts()).accesses(), changingCalls(index))
                : new CascadeWatch.Reach(List.of(), List.of());
    }

    public Found add(int index) {
        requireCascades(index);
        SqlStatement statement = operation.statements().get(index);
        StatementPreview reading = new StatementPreview(index + 1, tables, request, preview, purpose, footprint);
        if (statement.kind() == Kind.CHANGE || statement.is(Trait.NESTED_CHANGE)) {
            List<TableName> named = List.copyOf(operation.tables(index));
            for (RowChange change : operation.changes(index, request.facts())) {
                switch (change) {
                    case RowChange.Matching matching -> new MatchingPreview(reading, matching).add(named);
                    case RowChange.Inserting inserting -> new InsertPreview(reading, inserting).add(named);
                    case RowChange.Unreadable unreadable -> add(index, reading, unreadable);
                }
            }
        }
        if (statement.kind() == Kind.DDL) {
            long room = preview.room();
            definitions.add(index + 1, statement, earlier);
            reading.found.direct += room - preview.room();
            reading.found.counted &= preview.affected().isPresent();
            footprint.addAnything();
        }
        addCode(index, statement, reading);
        refuseUnexpectedCascades(index, reading.found);
        if (statement.kind() != Kind.CONTROL) {
            earlier.add(statement);
        } else {
            statement
                    .written()
                    .forEach(table -> preview.note("It locks " + table.name() + " until the transaction ends."));
        }
        sampling.addAll(reading.sampling);
        return reading.found;
    }

    /** Reads the sample. Nothing else can be read after that. */
    public void sample() {
        try {
            sampling.forEach(Runnable::run);
        } catch (Refusal refusal) {
            if (refusal.code() != Code.TOO_LARGE) {
                throw refusal;
            }
            preview.note("A row is too large for the sample.");
        }
    }

    private void add(int index, StatementPreview reading, RowChange.Unreadable change) {
        TableShape table = tables.shape(change.table());
        SqlText plannable = change.plannable();
        reading.found.cascadesUnseen |= operation.needs(index, request.facts()).accesses().stream()
                .filter(access -> change.table().equals(access.table()))
                .anyMatch(access ->
                        !CascadeAccess.keysSetOff(tables, table, access).isEmpty());
        preview.unknown(null, "Which rows of " + table.name().name() + " it changes, because " + change.why() + ".");
        reading.addDirect(
                table,
                kindOf(change.effects()),
                plannable == null ? Count.UNKNOWN : reading.estimate(plannable, 0, false));
    }

    /** Who turns foreign keys off to delete and reload a parent means to keep its children. */
    private void refuseUnexpectedCascades(int index, Found found) {
        if (operation.expectsKeysOff(index)
                && (found.cascaded > 0
                        || found.cascadesUnseen
                        || new IndirectCascades(tables, views, false).maySetOff(reach(index)))) {
            throw Code.STATEMENT_REFUSED.refusal("The batch turns foreign keys off, but they stay on here, so one of"
                    + " them could delete or change rows that the batch means to keep. Update the parent rows in place,"
                    + " or leave the setting out to let the key act.");
        }
    }

    private void addCode(int index, SqlStatement statement, StatementPreview reading) {
        List<String> code = new ArrayList<>(changingCalls(index));
        boolean runs = statement.kind() != Kind.EXPLAIN || operation.analyzes(index);
        if (statement.kind() == Kind.CALL) {
            code.addFirst(operation.calls(index).getFirst());
        } else if (statement.kind() == Kind.SCRIPT) {
            code.addFirst("the script");
        } else if (statement.kind() == Kind.EXPLAIN && statement.permissions().contains(Permission.DDL)) {
            code.addFirst("the definition");
        }
        for (String name : runs ? Set.copyOf(code) : Set.<String>of()) {
            reading.runsCode();
            preview.add(Effect.onRows(index + 1, TableName.of(name), Change.RUN, Count.UNKNOWN));
            preview.unknown(null, "What " + name + " does.");
        }
        if (runs && statement.kind() != Kind.DDL && operation.changesSequence(index)) {
            preview.irreversible(null, "It changes a sequence, even if it then fails.");
        }
    }

    private List<String> changingCalls(int index) {
        return operation.calls(index).stream()
                .filter(request.facts()::mayChangeData)
                .distinct()
                .toList();
    }

    private static Change kindOf(Set<Permission> effects) {
        if (effects.equals(Set.of(Permission.DELETE))) {
            return Change.DELETE;
        }
        if (effects.equals(Set.of(Permission.UPDATE))) {
            return Change.UPDATE;
        }
        return effects.equals(Set.of(Permission.INSERT)) ? Change.INSERT : Change.WRITE;
    }
}

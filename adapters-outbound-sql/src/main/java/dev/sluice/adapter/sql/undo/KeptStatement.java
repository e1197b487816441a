package dev.sluice.adapter.sql.undo;

import dev.sluice.adapter.sql.preview.Found;
import dev.sluice.adapter.sql.session.TableShape;
import dev.sluice.application.pipeline.Approved;
import dev.sluice.application.port.out.Effect;
import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.RowChange;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlStatement;
import java.util.List;
import java.util.stream.Stream;

/**
 * One statement of a write, with what reading found of it. Making one shows that nothing known stands in an undo's way.
 *
 * @param ahead whether earlier statements have yet to run, so that its rows can be found only later
 */
record KeptStatement(
        SqlStatement statement, List<RowChange> changes, boolean inserts, Found found, boolean ahead, long mostRows) {
    /** What reading cannot help with. It is told from the text alone, so that such a write is not read for nothing. */
    static void requireKeepable(Approved request) throws NotKept {
        SqlOperation operation = request.operation(SqlOperation.class);
        for (int index = 0; index < operation.statements().size(); index++) {
            SqlStatement statement = operation.statements().get(index);
            SqlStatement.Kind kind = statement.kind();
            if (kind == SqlStatement.Kind.DDL) {
                throw new NotKept("It is DDL.");
            }
            if (statement.is(SqlStatement.Trait.NESTED_CHANGE)) {
                throw new NotKept("It changes rows inside another statement.");
            }
            if (kind == SqlStatement.Kind.CALL
                    || kind == SqlStatement.Kind.SCRIPT
                    || operation.calls(index).stream().anyMatch(request.facts()::mayChangeData)) {
                throw new NotKept("It runs a procedure, a script or a function that can change data.");
            }
            if (statement.is(SqlStatement.Trait.DEFERS_CONSTRAINTS)) {
                throw new NotKept("It defers constraints, so its steps may not be valid one at a time.");
            }
            if (kind != SqlStatement.Kind.CHANGE
                    && kind != SqlStatement.Kind.QUERY
                    && kind != SqlStatement.Kind.CONTROL) {
                throw new NotKept("It is no change of rows.");
            }
        }
    }

    /** Checks a statement that changes rows. */
    static KeptStatement of(Approved request, int index, Found found, ImageReader images, boolean ahead)
            throws NotKept {
        SqlOperation operation = request.operation(SqlOperation.class);
        KeptStatement kept = new KeptStatement(
                operation.statements().get(index),
                operation.changes(index, request.facts()),
                operation.isInsert(index),
                found,
                ahead,
                request.maxAffected());
        for (RowChange change : kept.changes) {
            kept.check(change, images.tables.shape(change.table()));
        }
        for (Effect effect : found.effects()) {
            // The rows that an INSERT adds are found afterwards, however many they are.
            boolean known = effect.change() == Effect.Change.INSERT
                    || (effect.count().binds() && effect.change() != Effect.Change.WRITE)
                    || (ahead && effect.count().certainty() == Effect.Certainty.ESTIMATE);
            if (!effect.isNothing()) {
                TableShape table = images.tables.shape(effect.table());
                check(table);
                if (!known) {
                    throw NotKept.about(table, "Which rows of %s it changes cannot be read beforehand.");
                }
            }
        }
        return kept;
    }

    /** How many rows of a table it may delete. */
    long deletes(TableName table) {
        return found.effects().stream()
                .filter(effect -> effect.change() == Effect.Change.DELETE
                        && effect.table().equals(table))
                .mapToLong(effect -> effect.count().number())
                .sum();
    }

    List<RowChange.Matching> matchings() {
        return changes.stream()
                .flatMap(change -> change instanceof RowChange.Matching matching ? Stream.of(matching) : Stream.empty())
                .toList();
    }

    private void check(RowChange change, TableShape table) throws NotKept {
        check(table);
        if (change instanceof RowChange.Matching matching && matching.replaces()) {
            throw NotKept.about(table, "Which rows of %s it replaces cannot be read beforehand.");
        }
        if (!inserts && statement.permissions().contains(Permission.INSERT)) {
            throw NotKept.about(table, "The server does not say which rows a MERGE adds to %s.");
        }
    }

    private static void check(TableShape table) throws NotKept {
        if (table.isView()) {
            throw NotKept.about(table, "%s is a view, or keeps its rows elsewhere.");
        }
        if (table.hasRowSecurity()) {
            throw NotKept.about(table, "Row security may hide rows of %s from the account.");
        }
        if (table.key().isEmpty() || table.hasHeirs()) {
            throw NotKept.about(table, "The table %s has no key that tells its rows apart.");
        }
        if (table.isRewritten() || table.resolvesConflicts()) {
            throw NotKept.about(table, "A rule, a module or a conflict clause of %s decides what becomes of its rows.");
        }
    }
}

package dev.sluice.domain.sql;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.sql.SqlStatement.Kind;
import dev.sluice.domain.sql.SqlStatement.Trait;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Step;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Refuses the statements that must stand alone in a batch, and those that make no sense alone. One serves one batch. */
final class BatchRefusals {
    private final boolean writeTool;
    private final boolean alone;
    private final Set<String> temporary = new HashSet<>();

    BatchRefusals(boolean writeTool, int statements) {
        this.writeTool = writeTool;
        this.alone = statements == 1;
    }

    void check(SqlStatement statement, Parsed parsed) {
        if (!alone && statement.is(Trait.OUTSIDE_TRANSACTION)) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "A statement with CONCURRENTLY cannot run in a transaction. Send it alone.");
        }
        if (!alone && statement.kind() == Kind.MAINTENANCE) {
            throw Code.STATEMENT_REFUSED.refusal("Maintenance is no part of a transaction. Send it alone.");
        }
        if (!writeTool && statement.is(Trait.CHANGES_PRIVILEGES)) {
            throw Code.STATEMENT_REFUSED.refusal("A query tool never changes grants, policies, owners or extensions.");
        }
        boolean ends = statement.kind() == Kind.CONTROL || statement.is(Trait.CREATES_TEMPORARY);
        if (alone && ends && !statement.is(Trait.NOT_SENT)) {
            throw Code.STATEMENT_REFUSED.refusal("What this does ends with the call, so alone it does nothing."
                    + " Send it to a write tool, in one call with the statements that need it.");
        }
        checkTemporaryNames(statement, parsed);
    }

    /** The store sees to it that a new temporary table hides no other. A rename would get round that. */
    private void checkTemporaryNames(SqlStatement statement, Parsed parsed) {
        if (statement.is(Trait.CREATES_TEMPORARY)) {
            if (statement.kind() != Kind.DDL) {
                throw Forbidden.SESSION.refusal("Explaining a temporary table");
            }
            temporary.add(statement.written().iterator().next().name().toLowerCase(Locale.ROOT));
        }
        if (parsed.statement() instanceof Statement.Definition definition) {
            for (Step step : definition.steps()) {
                if (step instanceof Step.Move move
                        && temporary.contains(move.from().name().toLowerCase(Locale.ROOT))) {
                    throw Code.STATEMENT_REFUSED.refusal("Under another name, the temporary table " + move.from()
                            + " could hide a real one. Create it under the name that it is to have.");
                }
                if (step instanceof Step.Move move
                        && temporary.contains(move.to().name().toLowerCase(Locale.ROOT))) {
                    throw Code.STATEMENT_REFUSED.refusal("The temporary table " + move.to() + " would hide "
                            + move.from() + " under that name. Call it something else.");
                }
            }
        }
    }
}

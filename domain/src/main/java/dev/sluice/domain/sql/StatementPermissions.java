package dev.sluice.domain.sql;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Step;
import dev.sluice.domain.sql.tree.Term;
import java.util.EnumSet;
import java.util.Set;

/** The permissions that a statement needs. A new permission gets its statements here. */
final class StatementPermissions {
    static final Set<String> SEQUENCE_CHANGES = Set.of("nextval", "setval");

    private StatementPermissions() {}

    static Set<Permission> of(Parsed parsed) {
        Mentions mentions = parsed.mentions();
        Set<Permission> needed = EnumSet.copyOf(ofKind(parsed.statement()));
        for (Term.Change change : mentions.changes()) {
            needed.addAll(change.effects());
        }
        for (Mentions.Clause clause : mentions.clauses()) {
            switch (clause) {
                case ROW_LOCK -> needed.add(Permission.UPDATE);
                case SELECT_INTO -> needed.add(Permission.DDL);
                case NEXT_VALUE, TABLE_FUNCTION, ASSIGNMENT, TEMPORARY, PRIVILEGES -> {}
            }
        }
        if (changesSequence(mentions) && !onlyDefinesDefaults(parsed)) {
            needed.add(Permission.UPDATE);
        }
        return needed;
    }

    static boolean changesSequence(Mentions mentions) {
        return mentions.calls().stream().anyMatch(call -> SEQUENCE_CHANGES.contains(call.name()))
                || mentions.clauses().contains(Mentions.Clause.NEXT_VALUE);
    }

    // DEFAULT nextval(…) is part of a definition, as SERIAL is.
    private static boolean onlyDefinesDefaults(Parsed parsed) {
        return parsed.statement() instanceof Statement.Definition definition
                && definition.steps().stream().noneMatch(Step.Copy.class::isInstance)
                && !setsSequence(parsed.mentions());
    }

    static boolean setsSequence(Mentions mentions) {
        return mentions.calls().stream().anyMatch(call -> call.name().equals("setval"));
    }

    private static EnumSet<Permission> ofKind(Statement statement) {
        return switch (statement) {
            case Statement.Data(Query query) ->
                query.change() == null ? EnumSet.of(Permission.READ) : EnumSet.noneOf(Permission.class);
            case Statement.Explain explain -> ofKind(explain.inner());
            case Statement.Listing _ -> EnumSet.of(Permission.READ);
            case Statement.Control _ -> EnumSet.noneOf(Permission.class);
            case Statement.Call _ -> EnumSet.of(Permission.CALL);
            case Statement.Maintenance _ -> EnumSet.of(Permission.MAINTAIN);
            case Statement.Definition definition ->
                definition.flags().contains(Statement.Definition.Flag.DELETES)
                        ? EnumSet.of(Permission.DDL, Permission.DELETE)
                        : EnumSet.of(Permission.DDL);
            case Statement.Script(boolean stored) -> {
                // Its code may do anything to any row.
                EnumSet<Permission> needed = EnumSet.copyOf(Permission.about(Permission.Subject.ROWS));
                needed.removeIf(permission -> !permission.writes());
                needed.addAll(stored ? Set.of(Permission.CALL, Permission.DDL) : Set.of(Permission.CALL));
                yield needed;
            }
        };
    }
}

package dev.sluice.domain.sql;

import dev.sluice.domain.sql.SqlStatement.Kind;
import dev.sluice.domain.sql.SqlStatement.Trait;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Statement.Definition.Flag;
import dev.sluice.domain.sql.tree.Term;
import java.util.EnumSet;
import java.util.Set;

/** Sums up a statement's structure for the store. */
final class StatementTraits {
    private StatementTraits() {}

    static Kind kind(Parsed parsed) {
        return switch (parsed.statement()) {
            case Statement.Data(Query query) ->
                parsed.mentions().clauses().contains(Mentions.Clause.SELECT_INTO)
                        ? Kind.DDL
                        : query.change() == null ? Kind.QUERY : Kind.CHANGE;
            case Statement.Explain _ -> Kind.EXPLAIN;
            case Statement.Listing _ -> Kind.QUERY;
            case Statement.Call _ -> Kind.CALL;
            case Statement.Control _ -> Kind.CONTROL;
            case Statement.Maintenance _ -> Kind.MAINTENANCE;
            case Statement.Definition _ -> Kind.DDL;
            case Statement.Script(boolean stored) -> stored ? Kind.DDL : Kind.SCRIPT;
        };
    }

    static Set<Trait> of(Parsed parsed) {
        Set<Trait> traits = EnumSet.noneOf(Trait.class);
        add(traits, Trait.SETS_SEQUENCE, StatementPermissions.setsSequence(parsed.mentions()));
        if (parsed.mentions().clauses().contains(Mentions.Clause.TEMPORARY)) {
            traits.add(parsed.tokens().get(0).is("DROP") ? Trait.DROPS_TEMPORARY : Trait.CREATES_TEMPORARY);
        }
        add(traits, Trait.CHANGES_PRIVILEGES, parsed.mentions().clauses().contains(Mentions.Clause.PRIVILEGES));
        int changes = parsed.mentions().changes().size();
        switch (parsed.statement()) {
            case Statement.Data(Query query) -> {
                Term.Change change = query.change();
                add(traits, Trait.ORDERED, query.isOrdered());
                add(
                        traits,
                        Trait.RETURNING,
                        change != null && !change.returning().isEmpty());
                add(traits, Trait.NESTED_CHANGE, changes > (change == null ? 0 : 1));
            }
            case Statement.Explain explain -> {
                traits.add(Trait.ORDERED);
                add(traits, Trait.NESTED_CHANGE, explain.analyzes() && changes > 0);
            }
            case Statement.Listing _ -> traits.add(Trait.ORDERED);
            case Statement.Definition definition -> {
                add(traits, Trait.NESTED_CHANGE, changes > 0);
                add(traits, Trait.EMPTIES_TABLES, !definition.emptied().isEmpty());
                add(traits, Trait.OUTSIDE_TRANSACTION, definition.flags().contains(Flag.OUTSIDE_TRANSACTION));
            }
            case Statement.Control control -> {
                add(traits, Trait.DEFERS_CONSTRAINTS, control == Statement.Control.DEFER_CONSTRAINTS);
                add(traits, Trait.NOT_SENT, control == Statement.Control.NOTHING);
            }
            case Statement.Call _, Statement.Script _, Statement.Maintenance _ -> {}
        }
        return traits;
    }

    private static void add(Set<Trait> traits, Trait trait, boolean holds) {
        if (holds) {
            traits.add(trait);
        }
    }
}

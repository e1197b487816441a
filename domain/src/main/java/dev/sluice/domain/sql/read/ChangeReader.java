package dev.sluice.domain.sql.read;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Reach.Span;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Term;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one INSERT, REPLACE, UPDATE, DELETE or MERGE. */
final class ChangeReader {
    private static final Set<String> OPTIONS = Words.of("LOW_PRIORITY HIGH_PRIORITY DELAYED IGNORE");

    private final StatementReading reading;
    private final Tokens in;
    private final Set<Permission> effects = EnumSet.noneOf(Permission.class);
    private final List<Source> sources = new ArrayList<>();
    private final ChangeClauses clauses;
    private @Nullable Query input;
    private @Nullable String newRow;
    private final Set<String> options = new HashSet<>();
    private final int start;

    ChangeReader(StatementReading reading) {
        this.reading = reading;
        this.in = reading.in;
        this.clauses = new ChangeClauses(reading);
        this.start = in.position();
    }

    Term.Change change() {
        // Db2 selects from a change as if it returned every column.
        boolean transition = in.peek(-1).is("(") && in.peek(-2).is("TABLE");
        String verb = in.take().key();
        if (reading.dialect.has(Quirk.STATEMENT_OPTIONS)) {
            // QUICK is not reserved, so after another verb it is a table.
            do {
                in.skipAll(OPTIONS);
            } while (verb.equals("DELETE") && in.accept("QUICK"));
        }
        if (verb.equals("REPLACE") || (in.accept("OR") && in.take().is("REPLACE"))) {
            effects.add(Permission.INSERT);
            effects.add(Permission.DELETE);
        }
        for (int at = start + 1; at < in.position(); at++) {
            options.add(in.get(at).key());
        }
        Reach reach = switch (verb) {
            case "UPDATE" -> update();
            case "DELETE" -> delete();
            case "MERGE" -> merge();
            default -> insert();
        };
        List<Item> returning = transition ? List.of(new Item.Star(null)) : List.of();
        List<String> rowAliases = List.of();
        if (in.accept("RETURNING")) {
            rowAliases = rowAliases();
            returning = reading.items.items();
            clauses.expressions.addAll(in.accept("ORDER", "BY") ? reading.expressions.readList() : List.of());
            clauses.expressions.addAll(reading.queries.trailers(List.of()));
        }
        Term.Change change = new Term.Change(
                effects, sources, input, newRow, clauses.expressions, returning, rowAliases, options, reach);
        reading.mentions.changes().add(change);
        return change;
    }

    /** PostgreSQL 18's {@code RETURNING WITH (OLD AS o, NEW AS n)}. */
    private List<String> rowAliases() {
        List<String> aliases = new ArrayList<>();
        if (in.accept("WITH", "(")) {
            do {
                if (!in.accept("OLD", "AS") && !in.accept("NEW", "AS")) {
                    throw in.unexpected("OLD AS or NEW AS");
                }
                aliases.add(in.name());
            } while (in.accept(","));
            in.expect(")");
        }
        return aliases;
    }

    private Reach insert() {
        effects.add(Permission.INSERT);
        in.accept("INTO");
        TableName table = reading.mentions.writes(in.tableName());
        reading.sources.partitions();
        sources.add(new Source.Table(table, new Source.Alias(in.accept("AS") ? in.name() : table.name(), List.of())));
        Span columns = insertColumns();
        List<Reach.Assignment> row = in.accept("SET") ? clauses.assignments() : List.of();
        Span rows = row.isEmpty() && !in.accept("DEFAULT", "VALUES")
                ? clauses.spanOf(() -> input = reading.queries.input())
                : Span.NONE;
        if (in.accept("AS")) {
            newRow = in.name();
            reading.nameList();
        }
        List<Reach.Upsert> upserts = new ArrayList<>();
        while (reading.boundaries.atUpsert()) {
            upserts.add(upsert());
        }
        return new Reach.Inserting(clauses.since(start), columns, rows, row, upserts);
    }

    private Span insertColumns() {
        int from = in.position();
        if (in.at("(") && !reading.boundaries.opensQuery(in.position())) {
            clauses.targets(in.after(in.position()));
        }
        Span columns = clauses.since(from);
        if (in.accept("OVERRIDING")) {
            in.take();
            in.expect("VALUE");
        }
        return columns;
    }

    private Reach.Upsert upsert() {
        if (in.accept("ON", "DUPLICATE", "KEY", "UPDATE")) {
            effects.add(Permission.UPDATE);
            reading.boundaries.inDuplicateKeyUpdate = true;
            return new Reach.Upsert(Span.NONE, clauses.assignments(), false);
        }
        if (!in.accept("ON", "CONFLICT")) {
            throw in.unexpected("ON DUPLICATE KEY UPDATE");
        }
        newRow = "excluded";
        Span key = Span.NONE;
        boolean conditional = false;
        if (in.accept("ON", "CONSTRAINT")) {
            key = new Span(in.position(), in.position() + 1);
            in.name();
        } else if (in.at("(")) {
            key = new Span(in.position(), in.after(in.position()));
            // The conflict target only picks an index that exists already.
            Expr index = reading.expressions.readUntil(key.to());
            clauses.expressions.add(new Expr(List.of(), index.subqueries()));
            conditional = !clauses.where().isEmpty();
        }
        if (in.accept("DO", "NOTHING")) {
            return new Reach.Upsert(key, List.of(), conditional);
        }
        in.expect("DO");
        in.expect("UPDATE");
        List<Reach.Assignment> assignments = set();
        return new Reach.Upsert(key, assignments, !clauses.where().isEmpty() || conditional);
    }

    private Reach update() {
        Span tables = tables();
        List<Reach.Assignment> assignments = set();
        return filtered(List.of(), tables, joined("FROM"), assignments);
    }

    private Reach delete() {
        effects.add(Permission.DELETE);
        List<String> deleted = new ArrayList<>();
        boolean ofJoins = reading.dialect.has(Quirk.CHANGES_JOINS);
        if (ofJoins && (!in.accept("FROM") || listsTargets())) {
            // These are aliases from the list that follows, all of whose tables count as written.
            do {
                String alias = in.name();
                while (in.accept(".") && !in.accept("*")) {
                    alias = in.name();
                }
                deleted.add(alias);
            } while (in.accept(","));
            if (!in.accept("USING")) {
                in.expect("FROM");
            }
        } else if (!ofJoins) {
            in.accept("FROM");
        }
        Span tables = tables();
        return filtered(deleted, tables, joined("USING"), List.of());
    }

    private Span joined(String keyword) {
        return in.accept(keyword) ? clauses.spanOf(() -> sources.addAll(reading.sources.list())) : Span.NONE;
    }

    private boolean listsTargets() {
        int at = in.position();
        while (in.isName(at) && (in.get(at + 1).is(",") || in.get(at + 1).is("."))) {
            at += in.get(at + 2).is("*") && in.get(at + 3).is(",") ? 4 : 2;
        }
        return in.get(at + 1).is("USING");
    }

    private Span tables() {
        int from = in.position();
        if (reading.dialect.has(Quirk.CHANGES_JOINS)) {
            sources.addAll(reading.sources.list());
            markWritten(sources);
        } else {
            reading.sources.target(sources);
        }
        return clauses.since(from);
    }

    private void markWritten(List<Source> list) {
        for (Source source : list) {
            if (source instanceof Source.Table table) {
                reading.mentions.writes(table.name());
            } else if (source instanceof Source.Group group) {
                markWritten(group.sources());
            } else if (source instanceof Source.CteUse && list.size() == 1) {
                throw Code.STATEMENT_REFUSED.refusal("The table to change has the name of a CTE. Rename the CTE.");
            }
        }
    }

    private Reach filtered(List<String> deleted, Span tables, Span joined, List<Reach.Assignment> assignments) {
        Span condition = clauses.where();
        if (in.accept("ORDER", "BY")) {
            clauses.expressions.addAll(reading.expressions.readList());
        }
        clauses.expressions.addAll(reading.queries.trailers(List.of()));
        return new Reach.Filtered(
                clauses.since(start), deleted, tables, joined, assignments, condition, clauses.since(condition.to()));
    }

    private Reach merge() {
        reading.boundaries.inMerge = true;
        in.expect("INTO");
        Span target = clauses.spanOf(() -> reading.sources.target(sources));
        in.expect("USING");
        Span source = clauses.spanOf(() -> sources.addAll(reading.sources.list()));
        List<Reach.Branch> branches = new ArrayList<>();
        do {
            in.expect("WHEN");
            boolean matched = !in.accept("NOT");
            in.expect("MATCHED");
            Span when = clauses.expression();
            in.expect("THEN");
            String verb = in.at("DO") ? null : in.peek().key();
            branches.add(new Reach.Branch(matched, when, verb, mergeAction()));
        } while (in.at("WHEN"));
        reading.boundaries.inMerge = false;
        if (effects.isEmpty()) {
            effects.add(Permission.UPDATE);
        }
        return new Reach.Merging(clauses.since(start), target, source, branches);
    }

    private List<Reach.Assignment> mergeAction() {
        if (in.accept("UPDATE")) {
            return set();
        } else if (in.accept("DELETE")) {
            effects.add(Permission.DELETE);
        } else if (in.accept("INSERT")) {
            effects.add(Permission.INSERT);
            insertColumns();
            clauses.expression();
        } else if (!in.accept("DO", "NOTHING")) {
            throw in.unexpected("UPDATE, DELETE, INSERT or DO NOTHING");
        }
        return List.of();
    }

    private List<Reach.Assignment> set() {
        effects.add(Permission.UPDATE);
        in.expect("SET");
        return clauses.assignments();
    }
}

package dev.sluice.domain.sql.read;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.lex.Words;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Term;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one INSERT, REPLACE, UPDATE, DELETE or MERGE. */
final class ChangeReader {
    private static final Set<String> MYSQL_OPTIONS = Words.of("LOW_PRIORITY HIGH_PRIORITY DELAYED IGNORE");

    private final Reading reading;
    private final Tokens in;
    private final Set<Permission> effects = EnumSet.noneOf(Permission.class);
    private final List<Source> sources = new ArrayList<>();
    private final List<Expr> expressions = new ArrayList<>();
    private @Nullable Query input;
    private @Nullable String newRow;
    private @Nullable Reach reach;

    ChangeReader(Reading reading) {
        this.reading = reading;
        this.in = reading.in;
    }

    Term.Change change() {
        // Db2 selects from a change as if it returned every column.
        boolean transition = in.peek(-1).is("(") && in.peek(-2).is("TABLE");
        String verb = in.take().key();
        if (reading.dialect.isMysqlFamily()) {
            // QUICK is not reserved, so after another verb it is a table.
            do {
                in.skipAll(MYSQL_OPTIONS);
            } while (verb.equals("DELETE") && in.accept("QUICK"));
        }
        if (verb.equals("REPLACE") || (in.accept("OR") && in.take().is("REPLACE"))) {
            effects.add(Permission.INSERT);
            effects.add(Permission.DELETE);
        }
        switch (verb) {
            case "UPDATE" -> update();
            case "DELETE" -> delete();
            case "MERGE" -> merge();
            default -> insert();
        }
        List<Item> returning = transition ? List.of(new Item.Star(null)) : List.of();
        if (in.accept("RETURNING")) {
            if (in.at("WITH", "(")) {
                throw in.unexpected("a list of columns");
            }
            returning = reading.items.items();
            expressions.addAll(in.accept("ORDER", "BY") ? reading.expressions.readList() : List.of());
            expressions.addAll(reading.queries.trailers());
        }
        Term.Change change = new Term.Change(effects, sources, input, newRow, expressions, returning, reach);
        reading.mentions.changes().add(change);
        return change;
    }

    private void insert() {
        effects.add(Permission.INSERT);
        in.accept("INTO");
        TableName table = reading.mentions.writes(in.tableName());
        reading.sources.partitions();
        sources.add(new Source.Table(table, new Source.Alias(in.accept("AS") ? in.name() : table.name(), List.of())));
        insertColumns();
        reach = new Reach.Listed(1);
        if (in.accept("SET")) {
            assignments();
        } else if (!in.accept("DEFAULT", "VALUES")) {
            int from = in.position();
            Query rows = reading.queries.input();
            input = rows;
            reach = rows.terms().size() == 1 && rows.terms().getFirst() instanceof Term.Values values
                    ? new Reach.Listed(values.rows())
                    : new Reach.Selected(new Reach.Span(from, in.position()), width(rows));
        }
        if (in.accept("AS")) {
            newRow = in.name();
            reading.nameList();
        }
        while (reading.boundaries.atUpsert()) {
            upsert();
        }
    }

    private static int width(Query query) {
        return query.terms().getFirst() instanceof Term.Select select
                        && select.items().stream().noneMatch(Item.Star.class::isInstance)
                ? select.items().size()
                : 0;
    }

    private void insertColumns() {
        if (in.at("(") && !reading.boundaries.opensQuery(in.position())) {
            targets(in.after(in.position()));
        }
        if (in.accept("OVERRIDING")) {
            in.take();
            in.expect("VALUE");
        }
    }

    private void upsert() {
        if (in.accept("ON", "DUPLICATE", "KEY", "UPDATE")) {
            effects.add(Permission.UPDATE);
            reading.boundaries.inDuplicateKeyUpdate = true;
            assignments();
            return;
        }
        if (!in.accept("ON", "CONFLICT")) {
            throw in.unexpected("ON DUPLICATE KEY UPDATE");
        }
        newRow = "excluded";
        if (in.accept("ON", "CONSTRAINT")) {
            in.name();
        } else if (in.at("(")) {
            // The conflict target only picks an index that exists already.
            Expr index = reading.expressions.readUntil(in.after(in.position()));
            expressions.add(new Expr(List.of(), index.subqueries()));
            where();
        }
        if (!in.accept("DO", "NOTHING")) {
            in.expect("DO");
            in.expect("UPDATE");
            set();
            where();
        }
    }

    private void update() {
        Reach.Span tables = tables();
        set();
        boolean joined = in.accept("FROM");
        if (joined) {
            sources.addAll(reading.sources.list());
        }
        filter(joined ? null : tables);
    }

    private void delete() {
        effects.add(Permission.DELETE);
        boolean mysql = reading.dialect.isMysqlFamily();
        if (mysql && (!in.accept("FROM") || listsTargets())) {
            // These are aliases from the list that follows, all of whose tables count as written.
            do {
                in.name();
                while (in.accept(".") && !in.accept("*")) {
                    in.name();
                }
            } while (in.accept(","));
            if (!in.accept("USING")) {
                in.expect("FROM");
            }
        } else if (!mysql) {
            in.accept("FROM");
        }
        Reach.Span tables = tables();
        boolean joined = in.accept("USING");
        if (joined) {
            sources.addAll(reading.sources.list());
        }
        filter(joined ? null : tables);
    }

    private boolean listsTargets() {
        int at = in.position();
        while (in.isName(at) && (in.get(at + 1).is(",") || in.get(at + 1).is("."))) {
            at += in.get(at + 2).is("*") && in.get(at + 3).is(",") ? 4 : 2;
        }
        return in.get(at + 1).is("USING");
    }

    private Reach.Span tables() {
        int from = in.position();
        if (reading.dialect.isMysqlFamily()) {
            sources.addAll(reading.sources.list());
            markWritten(sources);
        } else {
            reading.sources.target(sources);
        }
        return new Reach.Span(from, in.position());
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

    private void filter(Reach.@Nullable Span tables) {
        int from = in.position();
        where();
        if (in.accept("ORDER", "BY")) {
            expressions.addAll(reading.expressions.readList());
        }
        expressions.addAll(reading.queries.trailers());
        reach = tables == null ? null : new Reach.Matched(tables, new Reach.Span(from, in.position()));
    }

    private void merge() {
        reading.boundaries.inMerge = true;
        in.expect("INTO");
        reading.sources.target(sources);
        in.expect("USING");
        sources.addAll(reading.sources.list());
        do {
            in.expect("WHEN");
            in.accept("NOT");
            in.expect("MATCHED");
            expressions.add(reading.expressions.read());
            in.expect("THEN");
            mergeAction();
        } while (in.at("WHEN"));
        reading.boundaries.inMerge = false;
        if (effects.isEmpty()) {
            effects.add(Permission.UPDATE);
        }
    }

    private void mergeAction() {
        if (in.accept("UPDATE")) {
            set();
        } else if (in.accept("DELETE")) {
            effects.add(Permission.DELETE);
        } else if (in.accept("INSERT")) {
            effects.add(Permission.INSERT);
            insertColumns();
            expressions.add(reading.expressions.read());
        } else if (!in.accept("DO", "NOTHING")) {
            throw in.unexpected("UPDATE, DELETE, INSERT or DO NOTHING");
        }
    }

    private void set() {
        effects.add(Permission.UPDATE);
        in.expect("SET");
        assignments();
    }

    private void assignments() {
        do {
            int equals = in.position();
            while (in.isName(equals)
                    || in.get(equals).is(".")
                    || in.get(equals).is("(")
                    || in.get(equals).is("[")) {
                equals = in.after(equals);
            }
            targets(equals);
            if (!in.accept(":=")) {
                in.expect("=");
            }
            expressions.add(reading.expressions.read());
        } while (in.accept(","));
    }

    // Columns that are written are not read, but a subscript is.
    private void targets(int end) {
        while (in.position() < end) {
            if (in.at("[")) {
                expressions.add(reading.expressions.readUntil(in.after(in.position())));
            } else if (in.at("SELECT")) {
                throw in.unexpected("a column");
            } else {
                in.take();
            }
        }
    }

    private void where() {
        if (in.accept("WHERE")) {
            expressions.add(reading.expressions.read());
        }
    }
}

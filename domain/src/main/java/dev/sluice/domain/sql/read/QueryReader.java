package dev.sluice.domain.sql.read;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Term;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads queries: WITH, terms, set operations and the clauses that follow them. */
final class QueryReader {
    static final Set<String> CHANGES = Words.of("INSERT REPLACE UPDATE DELETE MERGE");
    private static final Set<String> TRAILERS = Words.of("LIMIT OFFSET FETCH FOR LOCK WITH OPTIMIZE SKIP");
    private static final Set<String> LOCKS = Words.of("UPDATE SHARE NO KEY");
    private static final Set<String> QUANTIFIERS = Words.of("ALL DISTINCT");

    private final StatementReading reading;
    private final Tokens in;

    QueryReader(StatementReading reading) {
        this.reading = reading;
        this.in = reading.in;
    }

    Query bracketed() {
        in.expect("(");
        Query query = query();
        in.expect(")");
        return query;
    }

    Query query() {
        return query(true);
    }

    /** The rows of an INSERT, which cannot be another change. */
    Query input() {
        return query(false);
    }

    private Query query(boolean mayChange) {
        boolean with = in.accept("WITH");
        List<Query.Cte> ctes = with ? reading.ctes.enter() : List.of();
        Query query = mayChange && in.peek().in(CHANGES)
                ? new Query(ctes, List.of(new ChangeReader(reading).change()), false, List.of(), List.of())
                : setOperations(ctes);
        if (with) {
            reading.ctes.leave();
        }
        return query;
    }

    private Query setOperations(List<Query.Cte> ctes) {
        List<Term> terms = new ArrayList<>();
        terms.add(term());
        boolean comparesRows = false;
        while (in.peek().in(Boundaries.SET_OPERATORS) || reading.boundaries.atMinus()) {
            comparesRows |= !in.at("UNION", "ALL");
            in.take();
            in.acceptAny(QUANTIFIERS);
            terms.add(term());
        }
        List<Query.Key> order = in.accept("ORDER", "BY") ? reading.items.keys() : List.of();
        List<Expr> limits = trailers(
                terms.size() == 1 && terms.getFirst() instanceof Term.Select select ? select.from() : List.of());
        into();
        if (reading.dialect.has(Quirk.BRACKETED_CTES_SPILL)
                && (!ctes.isEmpty() || terms.size() > 1 || !order.isEmpty())
                && terms.stream().anyMatch(QueryReader::hasOwnCtes)) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "This engine lets a WITH in brackets apply to the query around it too, so"
                            + " its names are ambiguous. Use one WITH at the start, or write SELECT * FROM (WITH …) AS part.");
        }
        return new Query(ctes, terms, comparesRows, order, limits);
    }

    private static boolean hasOwnCtes(Term term) {
        return term instanceof Term.Nested(Query inner)
                && (!inner.ctes().isEmpty() || hasOwnCtes(inner.terms().getFirst()));
    }

    /**
     * Reads LIMIT, locking and isolation clauses. A comma passes only where it cannot start another table.
     *
     * @param sources the FROM that a lock would apply to, where that is plain to see
     */
    List<Expr> trailers(List<Source> sources) {
        List<Expr> limits = new ArrayList<>();
        while (in.peek().in(TRAILERS)) {
            int from = in.position();
            Token first = in.take();
            boolean locks = first.is("LOCK") || (first.is("FOR") && in.peek().in(LOCKS));
            if (first.is("FOR") && !locks) {
                in.accept("FETCH");
            }
            limits.add(reading.expressions.read());
            if ((locks && first.is("FOR")) || (first.is("LIMIT") && reading.dialect.has(Quirk.RESERVED_LIMIT))) {
                while (in.accept(",")) {
                    limits.add(reading.expressions.read());
                }
            }
            if (locks
                    || (first.is("WITH")
                            && in.position() > from + 2
                            && in.peek(-1).is("LOCKS"))) {
                reading.mentions.clauses().add(Mentions.Clause.ROW_LOCK);
                reading.mentions.locked().addAll(locked(locks ? sources : List.of(), from));
            }
        }
        return limits;
    }

    /** The tables after OF, else those in FROM. Where FROM holds more than tables, any that has been read so far. */
    private Collection<TableName> locked(List<Source> sources, int clause) {
        List<Source.Table> tables = new ArrayList<>();
        for (Source source : sources) {
            switch (source) {
                case Source.Table table -> tables.add(table);
                case Source.Condition _, Source.Using _, Source.Natural _, Source.Function _ -> {}
                case Source.CteUse _, Source.Derived _, Source.Group _ -> {
                    return reading.mentions.tables();
                }
            }
        }
        List<Source.Table> listed = tables.stream()
                .filter(table -> IntStream.range(clause, in.position())
                        .filter(at -> in.get(at - 1).is("OF")
                                || in.get(at - 1).is(",")
                                || in.get(at - 1).is("."))
                        .anyMatch(at ->
                                in.get(at).text().equalsIgnoreCase(table.alias().name())))
                .toList();
        return tables.isEmpty()
                ? reading.mentions.tables()
                : (listed.isEmpty() ? tables : listed)
                        .stream().map(Source.Table::name).toList();
    }

    private Term term() {
        if (in.at("(")) {
            return new Term.Nested(bracketed());
        }
        if (in.accept("TABLE")) {
            return Term.Select.allOf(reading.sources.unaliased());
        }
        if (in.accept("VALUES") || (reading.dialect.has(Quirk.SINGULAR_VALUE) && in.accept("VALUE"))) {
            return values();
        }
        in.expect("SELECT");
        return select();
    }

    private Term values() {
        int from = in.position();
        int rows = 0;
        int width = 1;
        do {
            in.accept("ROW");
            if (in.at("(")) {
                width = rows == 0 ? width(in.position()) : width;
                in.skip();
            }
            while (reading.dialect.has(Quirk.BARE_VALUES) && !reading.boundaries.endsExpression()) {
                in.skip();
            }
            rows++;
        } while (in.accept(","));
        int to = in.position();
        in.seek(from);
        return new Term.Values(width, reading.expressions.readUntil(to));
    }

    private int width(int open) {
        for (int at = open;
                at < in.partner(open);
                at = reading.boundaries.opensQuery(at + 1) ? in.after(at + 1) : at + 1) {
            if (in.get(at).is(".") && in.get(at + 1).is("*")) {
                return 0;
            }
        }
        int width = 1;
        for (int at = open + 1; at < in.partner(open); at = in.after(at)) {
            width += in.get(at).is(",") ? 1 : 0;
        }
        return width;
    }

    private Term select() {
        List<Query.Key> groups = new ArrayList<>();
        boolean distinct = false;
        if (in.accept("DISTINCT", "ON", "(")) {
            groups.addAll(reading.items.keys());
            in.expect(")");
        }
        while (in.peek().in(reading.dialect.has(Quirk.STATEMENT_OPTIONS) ? SyntaxWords.SELECT_OPTIONS : QUANTIFIERS)) {
            distinct |= in.take().key().startsWith("DISTINCT");
        }
        List<Item> items = reading.items.items();
        into();
        List<Source> from = in.accept("FROM") ? reading.sources.list() : List.of();
        List<Expr> conditions = new ArrayList<>();
        if (in.accept("WHERE")) {
            conditions.add(reading.expressions.read());
        }
        if (in.accept("GROUP", "BY")) {
            in.acceptAny(QUANTIFIERS);
            groups.addAll(reading.items.keys());
        }
        if (in.accept("HAVING")) {
            conditions.add(reading.expressions.read());
        }
        if (in.at("WINDOW") && reading.boundaries.endsExpression()) {
            do {
                in.take();
                in.name();
                in.expect("AS");
                conditions.add(reading.expressions.readUntil(in.after(in.position())));
            } while (in.at(","));
        }
        return new Term.Select(distinct, items, from, groups, conditions);
    }

    private void into() {
        if (!in.accept("INTO")) {
            return;
        }
        if (!reading.dialect.has(Quirk.SELECT_INTO_TABLE)) {
            throw in.at("OUTFILE") || in.at("DUMPFILE")
                    ? Forbidden.OUTSIDE.refusal("INTO " + in.peek().key())
                    : Forbidden.SESSION.refusal("SELECT INTO a variable");
        }
        if (in.peek().in(DefinitionReader.TEMPORARY) && !in.peek(1).is("FROM")) {
            reading.temporary();
        }
        in.accept("UNLOGGED");
        in.accept("TABLE");
        reading.mentions.writes(in.tableName());
        reading.mentions.clauses().add(Mentions.Clause.SELECT_INTO);
    }
}

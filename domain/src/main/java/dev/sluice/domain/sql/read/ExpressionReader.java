package dev.sluice.domain.sql.read;

import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Scans an expression for subqueries, calls and names, and builds no tree of its operators. That is why any operator or
 * special syntax that an engine has will pass.
 */
final class ExpressionReader {
    /** Reserved on every engine, so never a column. */
    private static final Set<String> NEVER_COLUMNS = Words.of("AND OR NOT IS IN NULL CASE WHEN THEN ELSE");

    private final StatementReading reading;
    private final Tokens in;

    ExpressionReader(StatementReading reading) {
        this.reading = reading;
        this.in = reading.in;
    }

    /** Reads up to a comma, a closing bracket or the next clause. */
    Expr read() {
        Scan scan = new Scan();
        while (!reading.boundaries.endsExpression()) {
            scan.until(Math.max(in.after(in.position()), reading.boundaries.endOfMatchList()));
        }
        return scan.result();
    }

    /** Reads every token before an index, whatever they are. */
    Expr readUntil(int end) {
        Scan scan = new Scan();
        scan.until(end);
        return scan.result();
    }

    List<Expr> readList() {
        List<Expr> list = new ArrayList<>();
        do {
            list.add(read());
        } while (in.accept(","));
        return list;
    }

    private final class Scan {
        private final List<Expr.Ref> columns = new ArrayList<>();
        private final List<Expr.Subquery> subqueries = new ArrayList<>();
        private final NullTests nullTests = new NullTests(in);
        private final Comparisons comparisons = new Comparisons(in, nullTests::startsOperand);
        private final int start = in.position();

        Expr result() {
            return new Expr(columns, subqueries, new Reach.Span(start, in.position()));
        }

        void until(int end) {
            while (in.position() < end) {
                step();
            }
        }

        private void step() {
            int at = in.position();
            Token token = in.peek();
            if (token.is("(") && reading.boundaries.opensQuery(at)) {
                subqueries.add(new Expr.Subquery(
                        reading.queries.bracketed(), in.get(at - 1).is("EXISTS"), at));
                return;
            }
            nullTests.see(at);
            switch (token.key()) {
                case "SELECT", "TABLE", ";" -> throw in.unexpected("an expression");

                case ":=" -> assignment();
                case "AS", "::" -> label();
                case "." -> field();
                case "IN" -> membership();
                default -> {
                    if (token.isName()
                            || (in.isName(at)
                                    && (in.peek(1).is(".") || in.peek(1).is("(")))) {
                        name(at);
                    } else {
                        in.take();
                    }
                }
            }
        }

        private void assignment() {
            if (reading.dialect.has(Quirk.VARIABLES)) {
                reading.mentions.clauses().add(Mentions.Clause.ASSIGNMENT);
            }
            in.take();
        }

        // An alias or a type, which may be spelt like any keyword.
        private void label() {
            in.take();
            if (in.peek().isName()) {
                in.take();
                if (in.accept(".")) {
                    in.path();
                }
            }
        }

        // (x).f may be a call of f.
        private void field() {
            in.take();
            if (in.peek().isName()) {
                calledAsField(in.take().text());
            }
        }

        private void membership() {
            in.take();
            if (reading.dialect.has(Quirk.BARE_TABLE_OPERANDS) && in.isName(in.position())) {
                int at = in.position();
                subqueries.add(new Expr.Subquery(Query.of(Term.Select.allOf(reading.sources.unaliased())), false, at));
            }
        }

        private void name(int at) {
            Token first = in.take();
            if (first.in(NEVER_COLUMNS) || namesSequence(first) || namesOfferedValue(first)) {
                return;
            }
            String table = null;
            String name = first.text();
            while (in.at(".") && in.isName(in.position() + 1)) {
                in.take();
                table = name;
                name = in.take().text();
                if (!in.at("(")) {
                    calledAsField(name);
                }
            }
            if (in.at("(")) {
                reading.mentions.calls().add(new Mentions.Call(table, name.toLowerCase(Locale.ROOT), in.position()));
            } else if (in.accept(".", "*")) {
                columns.add(new Expr.Ref(name, null, nullTests.use(at), at));
            } else {
                columns.add(new Expr.Ref(table, name, nullTests.use(at), at, comparisons.test(at)));
            }
        }

        private void calledAsField(String name) {
            if (reading.dialect.has(Quirk.ROW_VALUES)) {
                reading.mentions.calls().add(new Mentions.Call(null, name.toLowerCase(Locale.ROOT), -1));
            } else if (reading.dialect.has(Quirk.NEXTVAL_AS_FIELD) && name.equals("NEXTVAL")) {
                reading.mentions.clauses().add(Mentions.Clause.NEXT_VALUE);
            }
        }

        private boolean namesSequence(Token first) {
            boolean next = (first.is("NEXT") && in.accept("VALUE", "FOR")) || (first.is("NEXTVAL") && in.accept("FOR"));
            if (next) {
                reading.mentions.clauses().add(Mentions.Clause.NEXT_VALUE);
            }
            return next;
        }

        // VALUES(column) in an upsert is what the caller sent, not what is stored.
        private boolean namesOfferedValue(Token first) {
            boolean offered = reading.boundaries.inDuplicateKeyUpdate
                    && (first.is("VALUES") || first.is("VALUE"))
                    && in.at("(")
                    && in.peek(1).isName()
                    && in.peek(2).is(")");
            if (offered) {
                in.skip();
            }
            return offered;
        }
    }
}

package dev.sluice.domain.sql.read;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Forbidden;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import java.util.Locale;
import java.util.Set;

/** Picks a statement's reader by its first word. */
final class StatementReader {
    private static final Set<String> EXPLAIN_OPTIONS = Words.of("ANALYZE ANALYSE VERBOSE EXTENDED PARTITIONS");
    private static final Set<String> EXPLAINABLE =
            Words.of("( SELECT WITH VALUES TABLE INSERT REPLACE UPDATE DELETE MERGE");

    private final StatementReading reading;
    private final Tokens in;
    private final Dialect dialect;

    StatementReader(StatementReading reading) {
        this.reading = reading;
        this.in = reading.in;
        this.dialect = reading.dialect;
    }

    Statement statement() {
        if (in.peek().in(EXPLAINABLE)) {
            return new Statement.Data(reading.queries.query());
        }
        String verb = in.take().key();
        return switch (verb) {
            case "EXPLAIN", "DESCRIBE", "DESC" -> explain(false);
            case "SHOW" -> new ListingReader(reading).show();
            case "CALL" -> call();
            case "ANALYZE", "ANALYSE" ->
                dialect.has(Quirk.ANALYZE_EXPLAINS)
                                && (in.at("FORMAT") || (in.peek().in(EXPLAINABLE) && !in.at("TABLE")))
                        ? explain(true)
                        : new DefinitionReader(reading).read("ANALYZE");
            case "CREATE", "ALTER", "DROP", "TRUNCATE", "RENAME", "COMMENT", "REINDEX", "REFRESH" ->
                new DefinitionReader(reading).read(verb);
            case "DO" -> anonymousBlock();
            default -> throw Forbidden.of("", verb);
        };
    }

    private Statement anonymousBlock() {
        if (!dialect.has(Quirk.ANONYMOUS_BLOCKS)) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "DO only discards what it computes, so it is always refused. Use SELECT.");
        }
        in.seek(in.size());
        return new Statement.Script(false);
    }

    private Statement call() {
        int start = in.position();
        TableName procedure = in.tableName();
        if (!in.at("(")) {
            reading.mentions
                    .calls()
                    .add(new Mentions.Call(procedure.schema(), procedure.name().toLowerCase(Locale.ROOT), -1));
            return new Statement.Call(Expr.EMPTY);
        }
        int end = in.after(in.position());
        in.seek(start);
        return new Statement.Call(reading.expressions.readUntil(end));
    }

    private Statement explain(boolean analyzeVerb) {
        in.accept("PLAN", "FOR");
        boolean analyzes = analyzeVerb;
        String format = "";
        if (in.at("(") && !reading.boundaries.opensQuery(in.position())) {
            for (int end = in.after(in.position()); in.position() < end; ) {
                analyzes |= Words.upperAscii(in.take().text()).startsWith("ANALY");
            }
        }
        in.accept("QUERY", "PLAN");
        while (in.peek().in(EXPLAIN_OPTIONS) || in.at("FORMAT", "=")) {
            analyzes |= in.peek().key().startsWith("ANALY");
            if (in.take().is("FORMAT")) {
                in.take();
                format = Words.upperAscii(in.take().text());
            }
        }
        if (in.peek().in(EXPLAINABLE) || in.at("CREATE")) {
            return new Statement.Explain(statement(), analyzes, format);
        }
        if (dialect.has(Quirk.LISTS_OBJECTS) && !in.at("FOR") && !in.at("INTO")) {
            return new ListingReader(reading).describe();
        }
        throw in.unexpected("a query or a change to explain");
    }
}

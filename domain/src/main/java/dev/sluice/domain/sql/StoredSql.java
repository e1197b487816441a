package dev.sluice.domain.sql;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.lex.Batch;
import dev.sluice.domain.sql.lex.Lexer;
import dev.sluice.domain.sql.lex.Redaction;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** SQL that a server holds: a default, an index's expression, a view's query or another session's statement. */
public record StoredSql(Dialect dialect, String sql) {
    /** After these, a name with a bracket behind it is a table with its columns, and no call. */
    private static final Set<String> BEFORE_TABLE_AND_LIST =
            Set.of("INTO", "INSERT", "REPLACE", "IGNORE", "TABLE", "EXISTS", "REFERENCES", "ON", "COPY", "ANALYZE");

    public String withoutLiterals() {
        return Redaction.of(sql, dialect);
    }

    /** For another session's text, whose modes are not known. */
    public String withoutLiteralsUnderAnyModes() {
        return Redaction.underAnyModes(sql, dialect);
    }

    /** The tables that it names outside its strings, whether or not the guard would let it run. Empty if it cannot be read. */
    public Optional<Set<TableName>> tablesNamed() {
        try {
            Set<TableName> named = new HashSet<>();
            for (Tokens tokens : Batch.split(sql, dialect)) {
                Parsed parsed = Parsed.read(tokens);
                if (parsed.statement() instanceof Statement.Script) {
                    // Such as a GRANT or a DO block, of which only the first words are read.
                    return Optional.empty();
                }
                named.addAll(parsed.mentions().tables());
            }
            return Optional.of(named);
        } catch (Refusal unreadable) {
            return Optional.empty();
        }
    }

    /**
     * Every name in it that could be a table's, for code whose grammar is not known, such as a routine's body. In
     * {@code a.b} that is {@code a}, and {@code b} in the schema {@code a}. Empty if it cannot be read.
     */
    public Optional<Set<TableName>> possibleTables() {
        return namesAfter(_ -> true);
    }

    private Optional<Set<TableName>> namesAfter(Predicate<Token> before) {
        List<Token> tokens = new ArrayList<>();
        try {
            Lexer lexer = new Lexer(sql, dialect);
            for (Token token = lexer.next(); !token.is(Token.Kind.END); token = lexer.next()) {
                tokens.add(token);
            }
        } catch (Refusal unreadable) {
            return Optional.empty();
        }
        tokens.removeIf(token -> token.is(Token.Kind.COMMENT));
        Set<TableName> names = new HashSet<>();
        for (int at = 0; at < tokens.size(); at++) {
            boolean qualified = at >= 2 && tokens.get(at - 1).is(".");
            int start = qualified ? at - 2 : at;
            boolean called = at + 1 < tokens.size()
                    && tokens.get(at + 1).is("(")
                    && (start == 0 || !tokens.get(start - 1).in(BEFORE_TABLE_AND_LIST));
            Token previous = start == 0 ? new Token(Token.Kind.END, "", "", 0, 0) : tokens.get(start - 1);
            if (tokens.get(at).isName() && !called && before.test(previous)) {
                names.add(new TableName(
                        qualified ? tokens.get(start).text() : null,
                        tokens.get(at).text()));
            }
        }
        return Optional.of(names);
    }

    /**
     * The names in it that could be types. A query or a change has those only in a cast, and its other words must not be
     * taken for tables: ORDER BY does not name a table called "order".
     */
    public Optional<Set<TableName>> possibleTypes() {
        try {
            boolean onlyData = Batch.split(sql, dialect).stream()
                    .allMatch(tokens -> Parsed.read(tokens).statement() instanceof Statement.Data);
            return onlyData ? namesAfter(before -> before.is("::") || before.is("AS")) : possibleTables();
        } catch (Refusal unreadable) {
            return Optional.empty();
        }
    }

    /** Every table that it may name, as the definition of this view. Empty if it cannot be read. */
    public Optional<Set<TableName>> tablesReadBy(TableName view) {
        Set<TableName> named;
        try {
            // Some catalogs keep the whole CREATE statement, which only a write tool would take.
            named = new SqlGuard(dialect)
                    .judge(Request.of(Tool.DB_WRITE, null, sql))
                    .needs()
                    .tables();
        } catch (Refusal unreadable) {
            return Optional.empty();
        }
        Set<TableName> tables = new HashSet<>(named);
        for (TableName name : named) {
            if (name.schema() == null && dialect.has(Quirk.VIEWS_KEEP_BARE_NAMES)) {
                tables.add(new TableName(view.schema(), name.name()));
            }
        }
        return Optional.of(tables);
    }

    /**
     * Judges a statement from the server's statistics, which has {@code $1}, {@code ?} or {@code (...)} where its values
     * were. Each gets NULL. Empty if the guard refuses it.
     */
    public Optional<SqlOperation> withoutValues() {
        // INTERVAL '1 day' is kept as INTERVAL $1, which is no SQL.
        String text = sql.replace("...", "?")
                .replaceAll("(?i)\\b(interval|date|timestamptz|timestamp) +(\\$[0-9]+)", "$2::$1");
        try {
            Set<String> numbers = new HashSet<>();
            for (Tokens tokens : Batch.split(text, dialect)) {
                IntStream.range(0, tokens.size())
                        .filter(at -> tokens.get(at).is(Token.Kind.PLACEHOLDER))
                        .forEach(at -> numbers.add(
                                tokens.get(at).text().equals("?")
                                        ? "?" + at
                                        : tokens.get(at).text()));
            }
            Request request = Request.of(Tool.DB_QUERY, null, null)
                    .asQuery(text, Collections.nCopies(numbers.size(), Value.NULL));
            return Optional.of((SqlOperation) new SqlGuard(dialect).judge(request));
        } catch (Refusal unreadable) {
            return Optional.empty();
        }
    }
}

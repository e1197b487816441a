package dev.sluice.domain.sql;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.lex.Batch;
import dev.sluice.domain.sql.lex.Redaction;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.value.Value;
import java.util.Collections;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** SQL that a server holds: a default, an index's expression, a view's query or another session's statement. */
public record StoredSql(Dialect dialect, String sql) {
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
            Batch.split(sql, dialect)
                    .forEach(tokens ->
                            named.addAll(Parsed.read(tokens).mentions().tables()));
            return Optional.of(named);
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

package dev.sluice.domain.sql;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Operation;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.SessionModes;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.lex.Batch;
import dev.sluice.domain.sql.lex.Redaction;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Judges SQL. What it cannot classify, it refuses. */
public final class SqlGuard implements Guard {
    private static final Pattern LINE_COMMENT = Pattern.compile("--|#");

    private final Dialect dialect;

    public SqlGuard(Dialect dialect) {
        this.dialect = dialect;
    }

    @Override
    public Guard under(SessionModes modes) {
        return new SqlGuard(dialect.under(modes));
    }

    /** What every mode refuses does not depend on them, so that it is refused without asking a database. */
    @Override
    public boolean dependsOnModes(Request request) {
        List<SessionModes> readings = dialect.readings(Objects.requireNonNullElse(request.query(), ""));
        return readings.size() > 1 && readings.stream().anyMatch(modes -> accepts(under(modes), request));
    }

    private static boolean accepts(Guard guard, Request request) {
        try {
            guard.judge(request);
            return true;
        } catch (Refusal _) {
            return false;
        }
    }

    @Override
    public Operation judge(Request request) {
        List<Tokens> whole = split(request);
        BatchFrame frame = BatchFrame.around(whole);
        boolean empty = frame.statements().isEmpty();
        List<Tokens> batch = empty ? List.of(whole.getLast()) : frame.statements();
        if (batch.size() > 1 && !request.params().isEmpty()) {
            throw Code.BAD_ARGUMENT.refusal(
                    "Several statements cannot take params. Write the values into the SQL, or send one statement.");
        }
        BatchRefusals refusals = new BatchRefusals(request.tool().writes(), batch.size());
        List<SqlStatement> statements = new ArrayList<>();
        List<SqlOperation.Part> parts = new ArrayList<>();
        for (Tokens tokens : batch) {
            Placeholders values = new Placeholders(tokens, request.params());
            Parsed parsed = empty ? new Parsed(tokens, Statement.Control.NOTHING, new Mentions()) : Parsed.read(tokens);
            ForbiddenCalls.refuse(parsed);
            // A write's rows may be counted by a query that runs first, which would see and leave other values.
            if (request.tool().writes() && parsed.mentions().clauses().contains(Mentions.Clause.ASSIGNMENT)) {
                throw Code.STATEMENT_REFUSED.refusal(
                        "Only a query tool can assign to a variable. Number rows with row_number() OVER (...) in a subquery, and pass other values in params.");
            }
            CatalogRefusals.refusePasswordSettings(parsed, values);
            CatalogRefusals.refuseWrites(parsed, request.schema());
            boolean plansSelect = !request.tool().writes() && EquivalentPlan.isNeededFor(parsed);
            Set<SqlStatement.Trait> traits = StatementTraits.of(parsed);
            if (plansSelect) {
                traits.add(SqlStatement.Trait.PLANS_SELECT_INSTEAD);
            }
            if (request.reading().explain()
                    && parsed.statement() instanceof Statement.Explain plan
                    && !plan.analyzes()
                    && tokens.source(0, tokens.size()).startsWith(dialect.explain())) {
                traits.add(SqlStatement.Trait.WANTS_ADVICE);
            }
            SqlStatement statement = new SqlStatement(
                    plansSelect ? EquivalentPlan.of(parsed, values) : values.whole(),
                    StatementTraits.kind(parsed),
                    StatementPermissions.of(parsed),
                    traits,
                    parsed.mentions().written(),
                    DdlActions.of(parsed, values),
                    NameLookups.of(parsed, values));
            refusals.check(statement, parsed);
            statements.add(statement);
            parts.add(new SqlOperation.Part(parsed, values));
        }
        SqlOperation operation = new SqlOperation(List.copyOf(statements), parts, frame);
        // This refuses an id that is no number.
        var _ = operation.sessionEnd();
        return operation;
    }

    @Override
    public Redacted redact(Request request, Masking masking) {
        String query = request.query();
        return new Redacted(query == null ? null : Redaction.of(query, dialect), request.target());
    }

    @Override
    public Redacted redactUnderAnyModes(Request request, Masking masking) {
        String query = request.query();
        return new Redacted(query == null ? null : Redaction.underAnyModes(query, dialect), request.target());
    }

    private List<Tokens> split(Request request) {
        String sql = text(request);
        List<Tokens> batch = Batch.split(sql, dialect);
        if (batch.isEmpty() && request.tool().writes() && !sql.replace(';', ' ').isBlank()) {
            return onlyComments(sql);
        }
        if (batch.isEmpty()) {
            throw Code.BAD_ARGUMENT.refusal("query holds no statement. Give the SQL to run.");
        }
        if (batch.size() > 1 && !request.tool().writes()) {
            throw Code.STATEMENT_REFUSED.refusal("A query tool takes one statement, and this is " + batch.size()
                    + ". Send each in a call of its own.");
        }
        Optional<String> pragma =
                batch.size() == 1 && dialect.has(Quirk.PRAGMAS) ? Pragmas.asQuery(batch.getFirst()) : Optional.empty();
        if (pragma.isPresent()) {
            return Batch.split((request.reading().explain() ? dialect.explain() : "") + pragma.get(), dialect);
        }
        return request.reading().explain() && !batch.getFirst().at("EXPLAIN")
                ? Batch.split(dialect.explain() + sql, dialect)
                : batch;
    }

    /** Frameworks print such a file for a migration that changes nothing. It counts as an empty transaction. */
    private List<Tokens> onlyComments(String sql) {
        Matcher comment = LINE_COMMENT.matcher(sql);
        if (!sql.strip().contains("\n") && comment.find() && comment.start() < sql.lastIndexOf(';')) {
            throw Code.BAD_ARGUMENT.refusal("query is one line that starts a comment, so the statement in it would not"
                    + " run. If its line breaks were lost, send it again with them.");
        }
        return Batch.split("BEGIN; COMMIT", dialect);
    }

    private String text(Request request) {
        String query = request.query();
        String target = request.target();
        if (query != null) {
            return query;
        }
        if (target == null || request.tool().writes()) {
            throw Code.BAD_ARGUMENT.refusal("query is missing. Give the SQL to run.");
        }
        return TargetQuery.query(target, dialect);
    }
}

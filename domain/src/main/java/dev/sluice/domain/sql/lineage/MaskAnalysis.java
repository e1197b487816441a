package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.guard.Facts;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Dialect;
import dev.sluice.domain.sql.lex.Quirk;
import dev.sluice.domain.sql.lex.Words;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Step;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Checks one call's statements in order, and says where the last one's result is masked. */
public final class MaskAnalysis {
    private static final Set<String> TEXT_TYPES = Words.of(
            "TEXT VARCHAR CHAR CHARACTER NVARCHAR TINYTEXT MEDIUMTEXT LONGTEXT CLOB CITEXT BYTEA BLOB BINARY VARBINARY UUID JSON JSONB");
    private static final Set<String> NUMBER_TYPES = Words.of("INT INTEGER BIGINT SMALLINT NUMERIC DECIMAL");

    private final Secrets secrets;
    private final Flow flow;
    private List<Output> result = List.of();
    private boolean isPlan;

    public MaskAnalysis(Dialect dialect, Masking masking, Facts facts) {
        this.secrets = new Secrets(dialect, masking, facts);
        this.flow = new Flow(secrets);
    }

    /**
     * Checks the next statement.
     *
     * @param strings the string at a token's index, written or bound
     * @throws Refusal if a masked value could leave the server or steer what does
     */
    public void check(Parsed parsed, IntFunction<@Nullable String> strings) {
        JsonKeys.check(parsed, strings, secrets.masking);
        flow.ctes.reset();
        for (Mentions.Call call : parsed.mentions().calls()) {
            secrets.unpacksJson |= call.name().startsWith("json")
                    && (call.name().contains("_each") || call.name().endsWith("_tree"));
        }
        boolean into = parsed.mentions().clauses().contains(Mentions.Clause.SELECT_INTO);
        result = outputs(parsed.statement(), into);
        if (parsed.statement() instanceof Statement.Definition definition) {
            boolean rebound = definition.flags().contains(Statement.Definition.Flag.REBINDS_NAMES);
            parsed.mentions().written().forEach(table -> secrets.outdate(table, rebound));
        } else if (into) {
            parsed.mentions().written().forEach(table -> secrets.outdate(table, true));
        }
    }

    /** Whether anything so far, a refusal included, depended on the columns of a table. */
    public boolean needsFacts() {
        return secrets.needsFacts;
    }

    public MaskPlan plan(boolean writes) {
        return new ResultPlan(secrets, result, writes, isPlan);
    }

    private List<Output> outputs(Statement statement, boolean into) {
        Scope root = new Scope(secrets, null);
        switch (statement) {
            case Statement.Data(Query query) -> {
                List<Output> outputs = flow.query(query, root).outputs();
                if (into) {
                    secrets.useAll(outputs, "copied");
                }
                return outputs;
            }
            case Statement.Explain explain -> explain(explain, into);
            case Statement.Listing(TableName view, Expr filter) -> {
                flow.use(filter, root, "used in a filter");
                return view == null ? List.of() : List.of(new Output(view.name(), null, Output.Kind.CLOSED_RUN, false));
            }
            case Statement.Call(Expr arguments) -> {
                flow.use(arguments, root, "passed to a procedure");
                return List.of(Output.UNKNOWN);
            }
            case Statement.Definition definition -> definition.steps().forEach(step -> step(step, root));
            case Statement.Script _ -> {}
        }
        return List.of();
    }

    private void explain(Statement.Explain explain, boolean into) {
        boolean showsValues = secrets.dialect.has(Quirk.PLANS_SHOW_VALUES)
                && !explain.format().equals("TRADITIONAL")
                && !(explain.format().isEmpty() && secrets.dialect.is(Engine.MARIADB));
        flow.presenceShows = showsValues;
        List<Output> outputs = outputs(explain.inner(), into);
        flow.presenceShows = false;
        isPlan = showsValues && secrets.touched;
        if (isPlan && explain.format().equals("JSON")) {
            secrets.useAll(outputs, "in a plan of this format (explain: true is fine)");
        }
    }

    private void step(Step step, Scope root) {
        switch (step) {
            case Step.Copy(Query query) ->
                secrets.useAll(flow.query(query, root).outputs(), "copied into a table or view");
            case Step.Compute(TableName table, Expr expr) ->
                flow.use(
                        expr,
                        table == null ? root : scopeOf(table, root),
                        "read by a check, default, generated column, foreign key or index expression");
            case Step.RenameColumn(TableName table, String column) ->
                flow.use(new Expr.Ref(table.name(), column, Expr.Use.VALUE, -1), scopeOf(table, root), "renamed");
            case Step.Retype(TableName table, String column, String type) ->
                secrets.keepMasked(
                        table,
                        table,
                        column,
                        TEXT_TYPES.contains(type)
                                ? Column.Kind.TEXT
                                : NUMBER_TYPES.contains(type) ? Column.Kind.NUMBER : Column.Kind.BOOLEAN,
                        "given a type that is not masked");
            case Step.Move(TableName from, TableName to) ->
                secrets.keepMasked(from, to, null, null, "moved to a table where it is not masked");
        }
    }

    private Scope scopeOf(TableName table, Scope root) {
        FromClause from = new FromClause(flow, root);
        from.add(List.of(new Source.Table(table, new Source.Alias(table.name(), List.of()))));
        return from.scope;
    }
}

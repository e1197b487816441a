package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Mentions;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks one call's statements in order, and says where the last one's result is masked. See docs/masking.md. */
public final class MaskAnalysis {
    private final AnalysisContext context;
    private ResultPlan.@Nullable Expected last;
    private boolean touched;
    private boolean unpacksJson;

    public MaskAnalysis(Dialect dialect, Masking masking, CatalogFacts facts) {
        this.context = new AnalysisContext(dialect, masking, facts);
    }

    /**
     * Checks the next statement.
     *
     * @param constants the string that is written at a token's index, or the value that is bound to it
     * @throws Refusal if a masked value could leave the server or steer what does
     */
    public void check(Parsed parsed, IntFunction<@Nullable Value> constants) {
        try {
            follow(parsed, constants);
        } catch (Refusal refusal) {
            throw context.looks().unlessLooked(refusal);
        }
    }

    private void follow(Parsed parsed, IntFunction<@Nullable Value> constants) {
        Conditions conditions = new Conditions(parsed.tokens(), constants);
        SettingsMasker.refuseCustomSecrets(parsed, conditions, context.masking());
        for (Mentions.Call call : parsed.mentions().calls()) {
            unpacksJson |= call.name().startsWith("json")
                    && (call.name().contains("_each") || call.name().endsWith("_tree"));
        }
        JsonKeys.check(
                parsed,
                at -> constants.apply(at) instanceof Value.Text(String text) ? text : null,
                context.masking(),
                unpacksJson);
        boolean bindsLate = context.has(Quirk.VIEWS_BIND_LATE)
                && parsed.statement() instanceof Statement.Definition
                && Definitions.definesView(parsed.tokens());
        boolean showsValues = parsed.statement() instanceof Statement.Explain explain && showsValues(explain);
        LineageWalker walker =
                new LineageWalker(bindsLate ? context.bindingLate() : context, parsed, constants, showsValues);

        List<ResultColumn> columns = columns(walker, parsed, parsed.statement());
        boolean behindView = parsed.mentions().tables().stream().anyMatch(new DerivedOrigins(context)::readsMasked);
        if (behindView && showsValues) {
            throw Code.MASKED_COLUMN.refusal(
                    "A plan of this format could print a masked value that a view reads. Send the query itself with explain: true.");
        }
        if (behindView) {
            context.looks().noteOpened();
        }
        touched |= behindView || walker.touchedMasked();
        if (parsed.statement() instanceof Statement.Explain explain) {
            if (showsValues && touched && explain.format().equals("JSON")) {
                context.refuseMasked(columns, "in a plan of this format (explain: true is fine)");
            }
            columns = List.of();
        }
        RowKeys.require(columns, context.looks());
        walker.functions.refuseClosedValues();
        walker.rows.refuseOtherCalls();
        last = new ResultPlan.Expected(parsed, columns, touched, showsValues && touched);
        context.history().add(parsed);
    }

    /** The columns of a table or view that a query would find masked. */
    public Set<String> maskedColumns(TableName name) {
        return context.facts().resolve(name).stream()
                .flatMap(table -> table.columns().stream()
                        .filter(column -> context.origins().origin(name, table, column) != null))
                .map(Column::name)
                .collect(Collectors.toSet());
    }

    /** What to ask the catalog about, besides the statement's tables. */
    public static List<TableName> functionsAndTypesIn(Parsed parsed, IntFunction<@Nullable Value> constants) {
        List<TableName> names = TableFunctions.wanted(parsed);
        names.addAll(RowValues.wanted(parsed));
        names.addAll(QueryTexts.wanted(parsed, new Conditions(parsed.tokens(), constants)));
        names.addAll(ColumnDefaults.wanted(parsed));
        Definitions.domainBase(parsed.tokens()).ifPresent(names::add);
        return names;
    }

    public MaskPlan plan(boolean writes) {
        return new ResultPlan(context, Objects.requireNonNull(last), writes);
    }

    private static List<ResultColumn> columns(LineageWalker walker, Parsed parsed, Statement statement) {
        Scope root = new Scope(walker.context, null);
        switch (statement) {
            case Statement.Data(Query query) -> {
                List<ResultColumn> outputs = walker.query(query, root).outputs();
                if (parsed.mentions().clauses().contains(Mentions.Clause.SELECT_INTO)) {
                    walker.context.refuseMasked(outputs, "copied");
                }
                return outputs;
            }
            case Statement.Explain explain -> {
                return columns(walker, parsed, explain.inner());
            }
            case Statement.Listing(TableName view, Expr filter) -> {
                walker.use(filter, root, "used in a filter");
                return view == null || !walker.context.origins().closes(catalogs -> catalogs.covers(view.name()))
                        ? List.of()
                        : List.of(ResultColumn.closed(view.name()));
            }
            case Statement.Call(Expr arguments) -> {
                walker.use(arguments, root, "passed to a procedure");
                return List.of(ResultColumn.UNKNOWN);
            }
            case Statement.Definition definition ->
                new Definitions(walker, parsed.tokens())
                        .check(definition.steps(), parsed.mentions().written(), root);
            case Statement.Control _, Statement.Script _, Statement.Maintenance _ -> {}
        }
        return List.of();
    }

    private boolean showsValues(Statement.Explain explain) {
        return context.has(Quirk.PLANS_SHOW_VALUES)
                && !explain.format().equals("TRADITIONAL")
                && !(explain.format().isEmpty() && context.has(Quirk.DEFAULT_PLAN_IS_TRADITIONAL));
    }
}

package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.read.Parsed;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Term;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Carries each column's origin from the tables to the result, and refuses any other use of a masked one. */
final class LineageWalker {
    static final String COMPUTED = "used in an expression";
    private static final String FILTERED = "used in a filter or join";

    record Result(List<ResultColumn> outputs, Scope scope) {}

    final AnalysisContext context;
    final Ctes ctes = new Ctes(this);
    final TableFunctions functions;
    final RowValues rows;
    final FullText fullText;
    final SortKeys sortKeys;
    final KeyedValues keyedValues;
    final KeyChanges keyChanges;
    final Documents documents;
    final QueryTexts queryTexts;
    /** Columns that {@code *} leaves out. One that is masked is refused anywhere in the statement. */
    private final Set<ResultColumn> hiddenColumns = new HashSet<>();
    /** Whether even a test for NULL would print the value, as in a plan. */
    private final boolean presenceShows;

    private boolean touched;

    private final SelectList selectList;
    private final HarmlessTests tests;
    private @Nullable String newRow;
    private List<ResultColumn> newColumns = List.of();

    /** For one statement. */
    LineageWalker(
            AnalysisContext context, Parsed parsed, IntFunction<@Nullable Value> constants, boolean presenceShows) {
        this.tests = new HarmlessTests(parsed, constants);
        Conditions conditions = new Conditions(parsed.tokens(), constants);
        this.presenceShows = presenceShows;
        this.context = context;
        this.functions = new TableFunctions(context, parsed);
        this.rows = new RowValues(context, parsed);
        this.fullText = new FullText(context, parsed.tokens());
        this.sortKeys = new SortKeys(this, parsed.tokens(), presenceShows);
        this.selectList = new SelectList(this, parsed.tokens());
        this.keyedValues = new KeyedValues(context, conditions);
        this.keyChanges = new KeyChanges(this, parsed.tokens());
        this.documents = new Documents(context, conditions);
        this.queryTexts = new QueryTexts(context, conditions);
    }

    /** Whether the statement has so far selected or tested a masked column. */
    boolean touchedMasked() {
        return touched;
    }

    void addHidden(List<ResultColumn> columns) {
        hiddenColumns.addAll(columns);
    }

    /** Notes that these columns are all shown, as by {@code *}. */
    void selectAll(List<ResultColumn> columns) {
        context.work().spend(columns.size() * 10);

        touched |= columns.stream().anyMatch(column -> column.origin() != null);
    }

    Result query(Query query, Scope outer) {
        return query(query, outer, _ -> {});
    }

    Result query(Query query, Scope outer, Consumer<List<ResultColumn>> firstTerm) {
        context.work().spend(20);
        query.ctes().forEach(cte -> ctes.define(cte, outer));
        Result result = term(query.terms().getFirst(), outer, query.terms().size() == 1 ? query.order() : List.of());
        firstTerm.accept(result.outputs());
        List<Result> branches = new ArrayList<>(List.of(result));
        if (query.terms().size() > 1) {
            List<ResultColumn> outputs = result.outputs();
            for (Term term : query.terms().subList(1, query.terms().size())) {
                branches.add(term(term, outer, List.of()));
                outputs = union(outputs, branches.getLast().outputs());
            }
            Scope scope = new Scope(context, outer);
            scope.add("", outputs);
            result = new Result(outputs, scope);
        }
        if (query.comparesRows()) {
            context.refuseMasked(result.outputs(), "compared by UNION, INTERSECT or EXCEPT (UNION ALL is fine)");
        }
        sortKeys.order(query, result, branches);
        for (Expr limit : query.limits()) {
            use(limit, result.scope(), COMPUTED);
        }
        return result;
    }

    private List<ResultColumn> union(List<ResultColumn> left, List<ResultColumn> right) {
        context.work().spend(left.size() + right.size());
        if (left.size() != right.size()
                || ResultColumn.placedCount(left) < left.size()
                || ResultColumn.placedCount(right) < right.size()) {
            context.refuseMasked(left, "combined with columns whose positions are not known");
            context.refuseMasked(right, "combined with columns whose positions are not known");
            return left.stream()
                    .map(output -> output.isUnknown()
                            ? output
                            : new ResultColumn(output.name(), null, ResultColumn.Kind.COMPUTED, output.placed()))
                    .toList();
        }
        List<ResultColumn> merged = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            ResultColumn first = left.get(i);
            Origin origin = context.either(first.origin(), right.get(i).origin());
            if (origin != null && (first.origin() == null || right.get(i).origin() == null)) {
                origin = origin.mixed();
            }
            ResultColumn column = first.origin() == null && origin != null
                    ? ResultColumn.aliased(first.hasDoubtfulName() ? "" : first.name(), origin)
                    : new ResultColumn(first.name(), origin, first.kind(), true);
            merged.add(column.with(first.provenance().or(right.get(i).provenance())));
        }
        return merged;
    }

    private Result term(Term term, Scope outer, List<Query.Key> order) {
        return switch (term) {
            case Term.Nested(Query inner) -> query(inner, outer);
            case Term.Values values -> {
                use(values.cells(), outer, COMPUTED);
                yield new Result(
                        values.width() == 0
                                ? List.of(ResultColumn.UNKNOWN)
                                : Collections.nCopies(values.width(), ResultColumn.clear(null)),
                        outer);
            }
            case Term.Select select -> select(select, outer, order);
            case Term.Change change -> change(change, outer);
        };
    }

    private Result select(Term.Select select, Scope outer, List<Query.Key> order) {
        FromClause from = new FromClause(this, outer);
        List<ResultColumn> star = from.add(select.from(), select.conditions());
        boolean wholeTexts = queryTexts.readsWhole(select);
        Result result = new Result(selectList.outputs(select.items(), star, from.scope), from.scope);
        from.conditions.forEach(condition -> use(condition, from.scope, FILTERED));
        select.conditions().forEach(condition -> use(condition, from.scope, FILTERED));
        sortKeys.group(select, order, result, wholeTexts);
        return result;
    }

    private Result change(Term.Change change, Scope outer) {
        Query input = change.input();
        Scope around = outer;
        if (input != null) {
            Result given = query(input, outer);
            context.refuseMasked(given.outputs(), "copied");
            around = context.has(Quirk.UPSERT_SEES_SOURCE) ? given.scope() : outer;
        }
        FromClause from = new FromClause(this, around);
        List<ResultColumn> star =
                from.add(change.sources(), change.reach() instanceof Reach.Filtered ? change.expressions() : List.of());
        keyChanges.check(change, star);
        newRow = change.newRow();
        newColumns = star;
        from.conditions.forEach(condition -> use(condition, from.scope, FILTERED));
        change.expressions().forEach(expr -> use(expr, from.scope, "copied, or used in an expression or filter"));
        newRow = null;
        if (change.sources().stream()
                        .filter(source -> !(source instanceof Source.Condition))
                        .count()
                > 1) {
            star.replaceAll(ResultColumn::unplaced);
        }
        // PostgreSQL 18 returns the row as it was and as it is under these names.
        from.scope.add("old", star);
        from.scope.add("new", star);
        change.rowAliases().forEach(alias -> from.scope.add(alias, star));
        return new Result(selectList.outputs(change.returning(), star, from.scope), from.scope);
    }

    /** The columns as an outer query sees them, the first few under new names. */
    List<ResultColumn> expose(List<ResultColumn> columns, List<String> names) {
        context.work().spend(columns.size() + names.size());
        int placed = names.isEmpty() ? 0 : ResultColumn.placedCount(columns);
        List<ResultColumn> exposed = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            ResultColumn column = i < placed ? columns.get(i) : ResultColumn.UNKNOWN;
            exposed.add(ResultColumn.aliased(names.get(i), column.origin()).with(column.provenance()));
        }
        if (names.size() > placed) {
            context.refuseMasked(columns.subList(placed, columns.size()), "renamed by position here");
            exposed.add(ResultColumn.UNKNOWN);
        } else {
            exposed.addAll(columns.subList(names.size(), columns.size()));
        }
        for (ResultColumn output : exposed) {
            if (output.kind() == ResultColumn.Kind.ODDLY_NAMED) {
                context.refuseMasked(List.of(output), "passed to an outer query without AS and a plain name");
            }
        }
        return exposed;
    }

    void use(Expr expr, Scope scope, String use) {
        Set<Expr.Ref> joined = new HashSet<>();
        documents.check(expr, scope);
        for (Expr.Subquery subquery : expr.subqueries()) {
            List<ResultColumn> outputs = query(subquery.query(), scope).outputs();
            Optional<Expr.Ref> member =
                    outputs.size() == 1 && outputs.getFirst().isPseudonym() && !presenceShows
                            ? expr.columns().stream()
                                    .filter(column -> tests.joins(column, subquery, scope))
                                    .findFirst()
                            : Optional.empty();
            member.ifPresent(joined::add);
            documents.check(expr, subquery, outputs);
            if (!subquery.exists() && member.isEmpty()) {
                context.refuseMasked(outputs, use);
            }
        }
        for (Expr.Ref column : expr.columns()) {
            if (joined.isEmpty() || !joined.contains(column)) {
                use(column, scope, use);
            }
        }
    }

    /** Whether all that the name could mean can be grouped by. If it is no pseudonym after all, that tells nothing. */
    boolean mayGroup(Expr.Ref column, Scope scope) {
        Origin origin = candidates(column, scope);
        return origin != null && origin.isPseudonym() && !presenceShows;
    }

    /** Whether USING joins only pseudonyms to each other on this name. */
    boolean mayJoin(Expr.Ref column, Scope scope) {
        return mayGroup(column, scope) && scope.meansOnlyPseudonyms(column);
    }

    void use(Expr.Ref column, Scope scope, String use) {
        String table = column.table();
        boolean offered = table != null
                && table.equalsIgnoreCase(newRow)
                && scope.star(table).isEmpty();
        if (column.use() == Expr.Use.PRESENCE && !presenceShows) {
            return;
        }

        Origin origin = offered ? rows.calledOn(newColumns, column.name()) : candidates(column, scope);
        if (origin != null && !presenceShows && tests.allows(column, origin, scope)) {
            return;
        }
        if (origin != null && origin.isRow() && rows.leavesNothingMasked(column, origin)) {
            return;
        }
        if (origin != null && origin.advice() != null && !presenceShows && keyedValues.isChosenByKey(column, scope)) {
            return;
        }
        if (origin != null && origin.queryText() && queryTexts.isOnlyMatched(column)) {
            return;
        }
        if (origin != null && table == null && scope.isNested()) {
            throw origin.refusal(use + " (qualify the name if it is another table's column)");
        }
        if (origin != null) {
            throw origin.refusal(
                    column.use() == Expr.Use.PRESENCE ? "in a plan of this format (explain: true is fine)" : use);
        }
    }

    /** The origin of a column that is carried on. */
    @Nullable
    Origin origin(Expr.Ref column, Scope scope) {
        Origin origin = candidates(column, scope);
        return origin != null && origin.isPseudonym() && !scope.meansOnlyPseudonyms(column) ? origin.mixed() : origin;
    }

    private @Nullable Origin candidates(Expr.Ref column, Scope scope) {
        Origin origin = scope.resolve(column, true);
        if (!hiddenColumns.isEmpty() && column.name() != null) {
            Scope hidden = new Scope(context, null);
            hidden.add("", List.copyOf(hiddenColumns));
            origin = context.either(origin, hidden.resolve(column, false));
        }
        touched |= origin != null;
        return origin;
    }
}

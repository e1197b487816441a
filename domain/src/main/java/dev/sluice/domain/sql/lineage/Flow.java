package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.lex.Quirk;
import dev.sluice.domain.sql.read.Keywords;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries each column's origin from the tables to the result, and refuses any other use of a masked one. */
final class Flow {
    private static final String COMPUTED = "used in an expression";
    private static final String FILTERED = "used in a filter or join";
    private static final String SORTED = "sorted, grouped or compared";

    record Result(List<Output> outputs, Scope scope) {}

    final Secrets secrets;
    final Ctes ctes = new Ctes(this);
    /** Columns that {@code *} leaves out. One that is masked is refused anywhere in the statement. */
    final Set<Output> hiddenColumns = new HashSet<>();
    /** Whether even a test for NULL would print the value, as in a plan. */
    boolean presenceShows;

    private @Nullable String newRow;

    Flow(Secrets secrets) {
        this.secrets = secrets;
    }

    Result query(Query query, Scope outer) {
        return query(query, outer, _ -> {});
    }

    Result query(Query query, Scope outer, Consumer<List<Output>> firstTerm) {
        secrets.spend(20);
        query.ctes().forEach(cte -> ctes.define(cte, outer));
        Result result = term(query.terms().getFirst(), outer);
        firstTerm.accept(result.outputs());
        boolean combined = query.terms().size() > 1
                || (query.terms().getFirst() instanceof Term.Nested
                        && !query.order().isEmpty());
        if (query.terms().size() > 1) {
            List<Output> outputs = result.outputs();
            for (Term term : query.terms().subList(1, query.terms().size())) {
                outputs = union(outputs, term(term, outer).outputs());
            }
            Scope scope = new Scope(secrets, outer);
            scope.add("", outputs);
            result = new Result(outputs, scope);
        }
        if (query.comparesRows()) {
            secrets.useAll(result.outputs(), "compared by UNION, INTERSECT or EXCEPT (UNION ALL is fine)");
        }
        for (Query.Key key : query.order()) {
            if (combined
                    && key.positions().isEmpty()
                    && (key.name() == null || secrets.dialect.has(Quirk.ORDER_BY_MATCHES_BRANCHES))) {
                secrets.useAll(result.outputs(), "in a set operation that is sorted by anything but position");
            }
            order(key, result);
        }
        for (Expr limit : query.limits()) {
            use(limit, result.scope(), COMPUTED);
        }
        return result;
    }

    // A bare name means the output column first, so it is no whole row even if a table has that name.
    private void order(Query.Key key, Result result) {
        String name = key.name();
        secrets.spend(result.outputs().size());
        if (name != null
                && secrets.dialect.has(Quirk.ROW_VALUES)
                && result.outputs().stream()
                        .anyMatch(output -> !output.isRun() && output.name().equals(name))) {
            Scope outputs = new Scope(secrets, null);
            outputs.add("", result.outputs());
            use(key.expr(), outputs, SORTED);
        } else {
            key(key, result);
        }
    }

    private void key(Query.Key key, Result result) {
        use(key.expr(), result.scope(), SORTED);
        List<Output> outputs = result.outputs();
        for (int position : key.positions()) {
            int placed = Output.placedCount(outputs);
            secrets.spend(placed);
            if (position == Query.Key.ANY_POSITION) {
                secrets.useAll(outputs, SORTED);
            } else if (position > 0) {
                secrets.useAll(
                        position <= placed
                                ? outputs.subList(position - 1, position)
                                : outputs.subList(placed, outputs.size()),
                        SORTED);
            }
        }
    }

    private List<Output> union(List<Output> left, List<Output> right) {
        secrets.spend(left.size() + right.size());
        if (left.size() != right.size()
                || Output.placedCount(left) < left.size()
                || Output.placedCount(right) < right.size()) {
            secrets.useAll(left, "combined with columns whose positions are not known");
            secrets.useAll(right, "combined with columns whose positions are not known");
            return left.stream()
                    .map(output -> output.isRun()
                            ? output
                            : new Output(output.name(), null, Output.Kind.COMPUTED, output.placed()))
                    .toList();
        }
        List<Output> merged = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            Output first = left.get(i);
            Origin origin = Origin.either(first.origin(), right.get(i).origin());
            merged.add(
                    first.origin() == null && origin != null
                            ? aliased(first.name(), origin)
                            : new Output(first.name(), origin, first.kind(), true));
        }
        return merged;
    }

    private Result term(Term term, Scope outer) {
        return switch (term) {
            case Term.Nested(Query inner) -> query(inner, outer);
            case Term.Values values -> {
                use(values.cells(), outer, COMPUTED);
                yield new Result(Collections.nCopies(values.width(), Output.clear(null)), outer);
            }
            case Term.Select select -> select(select, outer);
            case Term.Change change -> change(change, outer);
        };
    }

    private Result select(Term.Select select, Scope outer) {
        FromClause from = new FromClause(this, outer);
        Result result = new Result(items(select.items(), from.add(select.from()), from.scope), from.scope);
        from.conditions.forEach(condition -> use(condition, from.scope, FILTERED));
        select.conditions().forEach(condition -> use(condition, from.scope, FILTERED));
        select.groups().forEach(key -> key(key, result));
        if (select.distinct()) {
            secrets.useAll(result.outputs(), "compared by DISTINCT");
        }
        return result;
    }

    private Result change(Term.Change change, Scope outer) {
        Query input = change.input();
        Scope around = outer;
        if (input != null) {
            Result rows = query(input, outer);
            secrets.useAll(rows.outputs(), "copied");
            // ON DUPLICATE KEY UPDATE can read the tables that the rows came from.
            around = secrets.dialect.isMysqlFamily() ? rows.scope() : outer;
        }
        FromClause from = new FromClause(this, around);
        List<Output> star = from.add(change.sources());
        newRow = change.newRow();
        from.conditions.forEach(condition -> use(condition, from.scope, FILTERED));
        change.expressions().forEach(expr -> use(expr, from.scope, "copied, or used in an expression or filter"));
        newRow = null;
        if (change.sources().stream()
                        .filter(source -> !(source instanceof Source.Condition))
                        .count()
                > 1) {
            star.replaceAll(Output::unplaced);
        }
        // PostgreSQL 18 returns the row as it was and as it is under these names.
        from.scope.add("old", star);
        from.scope.add("new", star);
        return new Result(items(change.returning(), star, from.scope), from.scope);
    }

    private List<Output> items(List<Item> items, List<Output> star, Scope scope) {
        List<Output> outputs = new ArrayList<>();
        for (Item item : items) {
            if (item instanceof Item.Star(String table)) {
                List<Output> columns = table == null ? star : scope.star(table);
                secrets.shown();
                secrets.spend(columns.size() * 10);
                secrets.needsFacts |= presenceShows;
                secrets.touched |= columns.stream().anyMatch(column -> column.origin() != null);
                outputs.addAll(columns);
            } else {
                outputs.add(item(item, scope));
                scope.addAlias(outputs.getLast());
            }
        }
        return outputs;
    }

    private Output item(Item item, Scope scope) {
        switch (item) {
            case Item.Plain(Expr.Ref column, String alias) -> {
                Origin origin = origin(column, scope);
                return alias == null
                        ? new Output(Objects.requireNonNullElse(column.name(), ""), origin, Output.Kind.COMPUTED, true)
                        : aliased(alias, origin);
            }
            case Item.Prefix(Expr.Ref column, String alias) -> {
                Origin origin = origin(column, scope);
                if (origin != null && !origin.queryText()) {
                    throw origin.refusal(COMPUTED);
                }
                return alias == null
                        ? new Output("left", origin, Output.Kind.ODDLY_NAMED, true)
                        : aliased(alias, origin);
            }
            case Item.Scalar(Query query, String alias) -> {
                List<Output> inner = query(query, scope).outputs();
                Output only = inner.size() == 1 ? inner.getFirst() : Output.UNKNOWN;
                if (only.isRun()) {
                    secrets.useAll(inner, COMPUTED);
                }
                return alias == null
                        ? new Output(only.name(), only.origin(), Output.Kind.ODDLY_NAMED, true)
                        : aliased(alias, only.origin());
            }
            case Item.Called(Expr expr, String function) -> {
                use(expr, scope, COMPUTED);
                return new Output(
                        function,
                        secrets.inRun(Output.UNKNOWN, new Column(function, Column.Kind.OTHER)),
                        Output.Kind.ODDLY_NAMED,
                        true);
            }
            case Item.Expanded(Expr expr) -> use(expr, scope, COMPUTED);
            case Item.Computed(Expr expr, String alias) -> {
                use(expr, scope, COMPUTED);
                return Output.clear(alias);
            }
            case Item.Star _ -> {}
        }
        return Output.UNKNOWN;
    }

    private static Output aliased(String alias, @Nullable Origin origin) {
        if (origin != null && Keywords.contains(alias)) {
            throw origin.refusal("given a keyword as its name");
        }
        return new Output(alias, origin, Output.isPlain(alias) ? Output.Kind.COMPUTED : Output.Kind.ODDLY_NAMED, true);
    }

    /** The columns as an outer query sees them, the first few under new names. */
    List<Output> expose(List<Output> columns, List<String> names) {
        secrets.spend(columns.size() + names.size());
        int placed = names.isEmpty() ? 0 : Output.placedCount(columns);
        List<Output> exposed = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            exposed.add(aliased(names.get(i), i < placed ? columns.get(i).origin() : null));
        }
        if (names.size() > placed) {
            secrets.useAll(columns.subList(placed, columns.size()), "renamed by position here");
            exposed.add(Output.UNKNOWN);
        } else {
            exposed.addAll(columns.subList(names.size(), columns.size()));
        }
        for (Output output : exposed) {
            if (output.kind() == Output.Kind.ODDLY_NAMED) {
                secrets.useAll(List.of(output), "passed to an outer query without a plain alias");
            }
        }
        return exposed;
    }

    void use(Expr expr, Scope scope, String use) {
        for (Expr.Ref column : expr.columns()) {
            use(column, scope, use);
        }
        for (Expr.Subquery subquery : expr.subqueries()) {
            List<Output> outputs = query(subquery.query(), scope).outputs();
            if (!subquery.exists()) {
                secrets.useAll(outputs, use);
            }
        }
    }

    void use(Expr.Ref column, Scope scope, String use) {
        String table = column.table();
        boolean offered = table != null
                && table.equalsIgnoreCase(newRow)
                && scope.star(table).isEmpty();
        Origin origin = offered || (column.use() == Expr.Use.PRESENCE && !presenceShows) ? null : origin(column, scope);
        if (origin != null) {
            throw origin.refusal(
                    column.use() == Expr.Use.PRESENCE ? "in a plan of this format (explain: true is fine)" : use);
        }
    }

    private @Nullable Origin origin(Expr.Ref column, Scope scope) {
        Origin origin = scope.resolve(column, true);
        if (!hiddenColumns.isEmpty() && column.name() != null) {
            Scope hidden = new Scope(secrets, null);
            hidden.add("", List.copyOf(hiddenColumns));
            origin = Origin.either(origin, hidden.resolve(column, false));
        }
        secrets.touched |= origin != null;
        return origin;
    }
}

package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The columns that a select list or RETURNING gives. */
final class SelectList {
    private final Flow flow;
    private final Secrets secrets;

    SelectList(Flow flow) {
        this.flow = flow;
        this.secrets = flow.secrets;
    }

    List<Output> outputs(List<Item> items, List<Output> star, Scope scope) {
        // On MariaDB a window can sort by an alias that comes later in the list, so a second pass sees them all.
        if (flow.sortKeys.windowsSeeOutputs && items.size() > 1) {
            pass(items, star, scope);
        }
        return pass(items, star, scope);
    }

    private List<Output> pass(List<Item> items, List<Output> star, Scope scope) {
        List<Output> outputs = new ArrayList<>();
        for (Item item : items) {
            if (item instanceof Item.Star(String table)) {
                List<Output> columns = table == null ? star : scope.star(table);
                secrets.shown();
                secrets.spend(columns.size() * 10);
                secrets.needsFacts |= flow.presenceShows;
                for (Output column : columns) {
                    secrets.touched |= column.origin() != null;
                }
                // The alias of a USING list is no table, and still takes up positions.
                outputs.addAll(columns.isEmpty() ? List.of(Output.UNKNOWN) : columns);
            } else if (item instanceof Item.Expanded(Expr expr, Reach.Span span)) {
                List<Output> columns = flow.functions.expanded();
                columns.addAll(flow.rows.spread(expr, span, scope));
                flow.use(expr, scope, Flow.COMPUTED);
                for (Output column : columns) {
                    outputs.add(column);
                    scope.addAlias(column);
                }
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
                Origin origin = flow.origin(column, scope);
                return alias == null
                        ? new Output(Objects.requireNonNullElse(column.name(), ""), origin, Output.Kind.COMPUTED, true)
                        : Output.aliased(alias, origin);
            }
            case Item.Prefix(Expr.Ref column, String alias) -> {
                Origin origin = flow.origin(column, scope);
                if (origin != null && !origin.queryText()) {
                    throw origin.refusal(Flow.COMPUTED);
                }
                return alias == null
                        ? new Output("left", origin, Output.Kind.ODDLY_NAMED, true)
                        : Output.aliased(alias, origin);
            }
            case Item.Scalar(Query query, String alias) -> {
                List<Output> inner = flow.query(query, scope).outputs();
                Output only = inner.size() == 1 ? inner.getFirst() : Output.UNKNOWN;
                if (only.isRun()) {
                    secrets.useAll(inner, Flow.COMPUTED);
                }
                return alias == null
                        ? new Output(only.name(), only.origin(), Output.Kind.ODDLY_NAMED, true)
                        : Output.aliased(alias, only.origin());
            }
            case Item.Called(Expr expr, String function, Reach.Span span) -> {
                Output row = flow.rows.selected(expr, span, scope);
                flow.use(expr, scope, Flow.COMPUTED);
                Origin named = secrets.inRun(Output.UNKNOWN, new Column(function, Column.Kind.OTHER));
                return new Output(function, secrets.either(named, row.origin()), Output.Kind.ODDLY_NAMED, true);
            }
            case Item.Computed(Expr expr, String alias, boolean surelyNamed, Reach.Span span) -> {
                Output row = flow.rows.selected(expr, span, scope);
                flow.use(expr, scope, Flow.COMPUTED);
                return alias != null && surelyNamed
                        ? Output.aliased(alias, row.origin())
                        : new Output(
                                Objects.requireNonNullElse(alias, row.name()),
                                row.origin(),
                                Output.Kind.ODDLY_NAMED,
                                true);
            }
            case Item.Star _, Item.Expanded _ -> {}
        }
        return Output.UNKNOWN;
    }
}

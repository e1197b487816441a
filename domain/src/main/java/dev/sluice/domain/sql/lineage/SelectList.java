package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The columns that a select list or RETURNING gives. */
final class SelectList {
    private final LineageWalker walker;
    private final AnalysisContext context;
    private final RowsAsJson rowsAsJson;

    SelectList(LineageWalker walker, Tokens tokens) {
        this.rowsAsJson = new RowsAsJson(walker.context, tokens);
        this.walker = walker;
        this.context = walker.context;
    }

    List<ResultColumn> outputs(List<Item> items, List<ResultColumn> star, Scope scope) {
        // On MariaDB a window can sort by an alias that comes later in the list, so a second pass sees them all.
        if (walker.sortKeys.windowsSeeOutputs && items.size() > 1) {
            pass(items, star, scope);
        }
        return pass(items, star, scope);
    }

    private List<ResultColumn> pass(List<Item> items, List<ResultColumn> star, Scope scope) {
        List<ResultColumn> outputs = new ArrayList<>();
        for (Item item : items) {
            if (item instanceof Item.Star(String table)) {
                List<ResultColumn> columns = table == null ? star : scope.star(table);
                walker.selectAll(columns);
                // The alias of a USING list is no table, and still takes up positions.
                outputs.addAll(columns.isEmpty() ? List.of(ResultColumn.UNKNOWN) : columns);
            } else if (item instanceof Item.Expanded(Expr expr, Reach.Span span)) {
                List<ResultColumn> columns = walker.functions.expanded();
                columns.addAll(walker.rows.spread(expr, span, scope));
                walker.use(expr, scope, LineageWalker.COMPUTED);
                for (ResultColumn column : columns) {
                    outputs.add(column);
                    scope.addAlias(column);
                }
            } else {
                outputs.add(traced(item(item, scope), item, scope));
                scope.addAlias(outputs.getLast());
            }
        }
        return outputs;
    }

    /** The output with its provenance. Only a plain column is still a key or a value. */
    private ResultColumn traced(ResultColumn output, Item item, Scope scope) {
        return switch (item) {
            case Item.Plain plain -> {
                ResultColumn read = scope.only(plain.column());
                yield output.with(
                        read != null && Objects.equals(read.origin(), output.origin())
                                ? read.provenance()
                                : Provenance.of(scope.documents(plain.column())));
            }
            case Item.Called called -> output.with(Provenance.of(walker.documents.in(called.expr(), scope)));
            case Item.Computed computed -> output.with(Provenance.of(walker.documents.in(computed.expr(), scope)));
            case Item.Prefix _, Item.Scalar _, Item.Star _, Item.Expanded _ -> output;
        };
    }

    private ResultColumn item(Item item, Scope scope) {
        switch (item) {
            case Item.Plain(Expr.Ref column, String alias) -> {
                Origin origin = walker.origin(column, scope);
                return alias == null
                        ? new ResultColumn(
                                Objects.requireNonNullElse(column.name(), ""), origin, ResultColumn.Kind.COMPUTED, true)
                        : ResultColumn.aliased(alias, origin);
            }
            case Item.Prefix(Expr.Ref column, String alias) -> {
                Origin origin = walker.origin(column, scope);
                if (origin != null && !origin.queryText()) {
                    throw origin.refusal(LineageWalker.COMPUTED);
                }
                walker.queryTexts.noteCut();
                walker.documents.checkCut(column, scope);
                return alias == null
                        ? new ResultColumn("left", origin, ResultColumn.Kind.ODDLY_NAMED, true)
                        : ResultColumn.aliased(alias, origin);
            }
            case Item.Scalar(Query query, String alias) -> {
                List<ResultColumn> inner = walker.query(query, scope).outputs();
                ResultColumn only = inner.size() == 1 ? inner.getFirst() : ResultColumn.UNKNOWN;
                if (only.isUnknown()) {
                    context.refuseMasked(inner, LineageWalker.COMPUTED);
                }
                ResultColumn output = alias == null
                        ? new ResultColumn(only.name(), only.origin(), ResultColumn.Kind.ODDLY_NAMED, true)
                        : ResultColumn.aliased(alias, only.origin());
                return output.with(only.provenance().as(null));
            }
            case Item.Called(Expr expr, String function, Reach.Span span) -> {
                ResultColumn row = computed(expr, span, scope);
                Origin named = context.origins().byName(new Column(function, Column.Kind.OTHER));
                return new ResultColumn(
                        function, context.either(named, row.origin()), ResultColumn.Kind.ODDLY_NAMED, true);
            }
            case Item.Computed(Expr expr, String alias, boolean surelyNamed, Reach.Span span) -> {
                ResultColumn row = computed(expr, span, scope);
                return alias != null && surelyNamed
                        ? ResultColumn.aliased(alias, row.origin())
                        : new ResultColumn(
                                Objects.requireNonNullElse(alias, row.name()),
                                row.origin(),
                                ResultColumn.Kind.ODDLY_NAMED,
                                true);
            }
            case Item.Star _, Item.Expanded _ -> {}
        }
        return ResultColumn.UNKNOWN;
    }

    /** Checks an expression, which has an origin only if it gives a row with a masked field. */
    private ResultColumn computed(Expr expr, Reach.Span span, Scope scope) {
        Origin json = rowsAsJson.origin(expr, span, scope);
        if (json != null) {
            ResultColumn column = new ResultColumn("", json, ResultColumn.Kind.ODDLY_NAMED, true);
            walker.selectAll(List.of(column));
            return column;
        }
        ResultColumn row = walker.rows.selected(expr, span, scope);
        walker.use(expr, scope, LineageWalker.COMPUTED);
        return row;
    }
}

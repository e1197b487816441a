package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.lex.Words;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Puts a FROM clause's tables into a scope, and works out what {@code *} stands for. */
final class FromClause {
    /** These return one column, which takes the alias as its name. */
    private static final Set<String> SCALAR_FUNCTIONS = Words.of(
            "unnest generate_series regexp_split_to_table string_to_table json_array_elements_text jsonb_array_elements_text");

    private static final String JOINED = "joined on";

    private final Flow flow;
    private final Secrets secrets;
    private final Scope outer;
    final Scope scope;

    /** To be checked once the select list's aliases are in the scope, since SQLite lets them be used anywhere. */
    final List<Expr> conditions = new ArrayList<>();

    FromClause(Flow flow, Scope outer) {
        this.flow = flow;
        this.secrets = flow.secrets;
        this.outer = outer;
        this.scope = new Scope(secrets, outer);
    }

    List<Output> add(List<Source> sources) {
        List<Output> star = new ArrayList<>();
        boolean merges = false;
        boolean natural = false;
        for (Source source : sources) {
            List<Output> columns = columns(source);
            if (natural) {
                joinNaturally(star, columns);
                joinNaturally(columns, star);
            }
            natural = source instanceof Source.Natural;
            merges |= natural || source instanceof Source.Using;
            secrets.spend(columns.size());
            star.addAll(columns);
        }
        // Engines differ on where merged columns go.
        if (merges) {
            star.replaceAll(Output::unplaced);
        }
        return star;
    }

    private List<Output> columns(Source source) {
        switch (source) {
            case Source.Table(TableName name, Source.Alias alias) -> {
                flow.hiddenColumns.addAll(secrets.hiddenColumns(name));
                return named(alias, secrets.columns(name));
            }
            case Source.CteUse(int id, Source.Alias alias) -> {
                return named(alias, flow.ctes.use(id, outer));
            }
            case Source.Derived(Query query, boolean lateral, Source.Alias alias) -> {
                return named(alias, flow.query(query, lateral ? scope : outer).outputs());
            }
            case Source.Group(List<Source> inner, Source.Alias alias) -> {
                List<Output> columns = add(inner);
                return alias.name().isEmpty() ? columns : named(alias, columns);
            }
            case Source.Function function -> {
                conditions.add(function.call());
                return function(function);
            }
            case Source.Condition(Expr expr) -> conditions.add(expr);
            case Source.Using(List<String> names) ->
                names.forEach(name -> flow.use(new Expr.Ref(null, name, Expr.Use.VALUE, -1), scope, JOINED));
            case Source.Natural _ -> {}
        }
        return List.of();
    }

    private List<Output> function(Source.Function function) {
        Source.Alias alias = function.alias();
        TableName view = TableName.of(function.name());
        if (ClosedCatalogs.covers(secrets.dialect, view)) {
            return named(alias, List.of(new Output(view.name(), null, Output.Kind.CLOSED_RUN, false)));
        }
        List<Output> columns = new ArrayList<>();
        for (String name : alias.columns()) {
            // A column definition picks a JSON key by its name.
            columns.add(new Output(
                    name,
                    function.typed() ? secrets.inRun(Output.UNKNOWN, new Column(name, Column.Kind.OTHER)) : null,
                    Output.Kind.COMPUTED,
                    true));
        }
        if (columns.isEmpty() && SCALAR_FUNCTIONS.contains(function.name())) {
            columns.add(Output.clear(alias.name()).unplaced());
        }
        columns.add(Output.UNKNOWN);
        scope.add(alias.name(), columns);
        return columns;
    }

    private List<Output> named(Source.Alias alias, List<Output> columns) {
        List<Output> renamed = flow.expose(columns, alias.columns());
        scope.add(alias.name(), renamed);
        return renamed;
    }

    private void joinNaturally(List<Output> side, List<Output> other) {
        secrets.dependsOnShape();
        for (Output column : side) {
            boolean hides = column.origin() != null || column.kind() == Output.Kind.CLOSED_RUN;
            secrets.spend(hides ? other.size() : 1);
            if (hides
                    && other.stream()
                            .anyMatch(match -> column.isRun()
                                    || match.isRun()
                                    || match.name().isEmpty()
                                    || Output.key(match.name()).equals(Output.key(column.name())))) {
                secrets.useAll(List.of(column), JOINED);
            }
        }
    }
}

package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Source;
import java.util.ArrayList;
import java.util.List;

/** Puts a FROM clause's tables into a scope, and works out what {@code *} stands for. */
final class FromClause {
    private static final String JOINED = "joined on";

    private final LineageWalker walker;
    private final AnalysisContext context;
    private final Scope outer;
    final Scope scope;

    /** To be checked once the select list's aliases are in the scope, since SQLite lets them be used anywhere. */
    final List<Expr> conditions = new ArrayList<>();

    FromClause(LineageWalker walker, Scope outer) {
        this.walker = walker;
        this.context = walker.context;
        this.outer = outer;
        this.scope = new Scope(context, outer);
    }

    List<ResultColumn> add(List<Source> sources) {
        return add(sources, List.of());
    }

    /** The clauses are those after FROM. A WHERE among them may fix a source's key. */
    List<ResultColumn> add(List<Source> sources, List<Expr> clauses) {
        List<ResultColumn> star = new ArrayList<>();
        boolean merges = false;
        boolean natural = false;
        int firstWidth = -1;
        for (int i = 0; i < sources.size(); i++) {
            Source source = sources.get(i);
            List<ResultColumn> columns =
                    columns(source, walker.keyedValues.fixed().filtering(sources, i, clauses));
            if (natural) {
                joinNaturally(star, columns);
                joinNaturally(columns, star);
            }
            natural = source instanceof Source.Natural;
            merges |= natural || source instanceof Source.Using;
            context.work().spend(columns.size());
            star.addAll(columns);
            firstWidth = firstWidth < 0 ? star.size() : firstWidth;
        }
        return merges ? merged(sources, star, firstWidth) : star;
    }

    // Engines differ on where merged columns go. SQLite leaves the first table whole; the others start with one.
    private List<ResultColumn> merged(List<Source> sources, List<ResultColumn> star, int firstWidth) {
        List<ResultColumn> merged = new ArrayList<>();
        if (context.has(Quirk.USING_KEEPS_FIRST_TABLE)) {
            merged.addAll(star.subList(0, firstWidth));
        } else if (sources.size() == 3 && sources.getLast() instanceof Source.Using(List<String> names)) {
            String key = ResultColumn.key(names.getFirst());
            List<ResultColumn> joined = star.stream()
                    .filter(column -> !column.isUnknown()
                            && ResultColumn.key(column.name()).equals(key))
                    .toList();
            if (joined.size() > 1) {
                merged.add(joined.getFirst().origin() == null ? ResultColumn.clear(null) : joined.getFirst());
            }
        }
        star.stream()
                .skip(context.has(Quirk.USING_KEEPS_FIRST_TABLE) ? firstWidth : 0)
                .map(ResultColumn::unplaced)
                .forEach(merged::add);
        return merged;
    }

    private List<ResultColumn> columns(Source source, List<Expr> filters) {
        switch (source) {
            case Source.Table(TableName name, Source.Alias alias) -> {
                List<ResultColumn> columns = context.origins().columns(name);
                List<ResultColumn> hidden = context.origins().hiddenColumns(name);
                walker.addHidden(hidden);
                walker.fullText.check(name, columns, hidden);
                return named(alias, walker.keyedValues.ofTable(name, columns), filters);
            }
            case Source.CteUse(int id, Source.Alias alias) -> {
                return named(alias, walker.ctes.use(id, outer), filters);
            }
            case Source.Derived(Query query, boolean lateral, Source.Alias alias) -> {
                return named(alias, walker.query(query, lateral ? scope : outer).outputs(), filters);
            }
            case Source.Group(List<Source> inner, Source.Alias alias) -> {
                List<ResultColumn> columns = add(inner);
                return alias.name().isEmpty() ? columns : named(alias, columns, filters);
            }
            case Source.Function function -> {
                conditions.add(function.call());
                if (walker.functions.givesEntries(function)) {
                    walker.documents.follow(function);
                    return named(
                            function.alias(),
                            new EntryFunctions(context, walker.keyedValues)
                                    .columns(function.name(), walker.documents.in(function.call(), scope)),
                            filters);
                }
                List<ResultColumn> columns = walker.functions.columns(function, walker.rows.inFrom(function, scope));
                columns = walker.documents.spreadOver(columns, function, scope);
                scope.add(function.alias().name(), columns);
                return columns;
            }
            case Source.Condition(Expr expr) -> conditions.add(expr);
            case Source.Using(List<String> names) ->
                names.stream()
                        .map(name -> new Expr.Ref(null, name, Expr.Use.VALUE, -1))
                        .filter(column -> !walker.mayJoin(column, scope))
                        .forEach(column -> walker.use(column, scope, JOINED));
            case Source.Natural _ -> {}
        }
        return List.of();
    }

    private List<ResultColumn> named(Source.Alias alias, List<ResultColumn> columns, List<Expr> filters) {
        List<ResultColumn> renamed =
                walker.keyedValues.inClause(alias.name(), walker.expose(columns, alias.columns()), filters);
        scope.add(alias.name(), renamed);
        return renamed;
    }

    private void joinNaturally(List<ResultColumn> side, List<ResultColumn> other) {

        for (ResultColumn column : side) {
            boolean hides = column.origin() != null || column.kind() == ResultColumn.Kind.UNKNOWN_AND_CLOSED;
            context.work().spend(hides ? other.size() : 1);
            if (hides
                    && other.stream()
                            .anyMatch(match -> column.isUnknown()
                                    || match.isUnknown()
                                    || (column.kind() != ResultColumn.Kind.STORED && match.hasDoubtfulName())
                                    || ResultColumn.key(match.name()).equals(ResultColumn.key(column.name())))) {
                context.refuseMasked(List.of(column), JOINED);
            }
        }
    }
}

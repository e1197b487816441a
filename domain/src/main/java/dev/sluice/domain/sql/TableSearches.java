package dev.sluice.domain.sql;

import dev.sluice.domain.advice.IndexKey;
import dev.sluice.domain.advice.IndexKey.Form;
import dev.sluice.domain.advice.TableSearch;
import dev.sluice.domain.advice.TableSearch.Use;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Statement;
import dev.sluice.domain.sql.tree.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds how a statement searches each table that it names, at any depth. What it cannot follow, it passes over. */
final class TableSearches {
    private static final Set<String> EXTREMES = Words.of("MIN MAX");
    private static final int MOST_TOKENS = 5_000;

    private final Tokens tokens;
    private final Placeholders values;
    private final Function<TableName, List<String>> columnsOf;
    private final List<TableSearch> found = new ArrayList<>();

    private record Target(TableSearch search, String column) {
        void add(Use use, Form form) {
            search.add(use, new IndexKey(column, form));
        }
    }

    private TableSearches(SqlOperation.Part part, Function<TableName, List<String>> columnsOf) {
        this.tokens = part.parsed().tokens();
        this.values = part.values();
        this.columnsOf = columnsOf;
    }

    static List<TableSearch> in(SqlOperation.Part part, Function<TableName, List<String>> columnsOf) {
        Statement statement = part.parsed().statement();
        Statement inner = statement instanceof Statement.Explain explain ? explain.inner() : statement;
        TableSearches searches = new TableSearches(part, columnsOf);
        if (inner instanceof Statement.Data(Query query) && searches.tokens.size() <= MOST_TOKENS) {
            searches.query(query, List.of());
        }
        return searches.found;
    }

    /** {@code outer} are the tables of the queries around it, which a name may mean too. */
    private void query(Query query, List<TableSearch> outer) {
        query.ctes().forEach(cte -> query(cte.body(), outer));
        for (Term term : query.terms()) {
            switch (term) {
                case Term.Select select -> select(select, query, outer);
                case Term.Nested(Query inner) -> query(inner, outer);
                case Term.Change change -> {
                    // What a SET assigns follows no WHERE, and so is no comparison.
                    var _ = tables(change.sources(), change.expressions(), outer);
                    Optional.ofNullable(change.input()).ifPresent(input -> query(input, outer));
                }
                case Term.Values _ -> {}
            }
        }
    }

    private void select(Term.Select select, Query whole, List<TableSearch> outer) {
        List<TableSearch> own = tables(select.from(), select.conditions(), outer);
        boolean grouped = !select.groups().isEmpty();
        for (Item item : select.items()) {
            switch (item) {
                case Item.Scalar scalar -> query(scalar.query(), both(own, outer));
                case Item.Called called -> computed(called.expr(), grouped, own, outer);
                case Item.Computed computed -> computed(computed.expr(), grouped, own, outer);
                case Item.Star _, Item.Plain _, Item.Prefix _, Item.Expanded _ -> {}
            }
        }
        if (grouped) {
            sort(select.groups(), own, false);
        } else if (whole.terms().size() == 1) {
            sort(whole.order(), own, !whole.limits().isEmpty());
        }
    }

    /** {@code max(a)} is the first row in the order of a. */
    private void computed(Expr expr, boolean grouped, List<TableSearch> own, List<TableSearch> outer) {
        expr.subqueries().forEach(subquery -> query(subquery.query(), both(own, outer)));
        for (Expr.Ref ref : expr.columns()) {
            if (!grouped
                    && tokens.get(ref.at() - 2).in(EXTREMES)
                    && tokens.get(tokens.afterPath(ref.at())).is(")")) {
                resolve(ref, own).ifPresent(target -> {
                    target.add(Use.SORTED, Form.PLAIN);
                    target.search().limit();
                });
            }
        }
    }

    /** An index gives the order only if every key is a plain column of one table. */
    private void sort(List<Query.Key> keys, List<TableSearch> own, boolean limited) {
        List<Target> targets = keys.stream()
                .filter(key -> key.form() != Query.Key.Form.EXPRESSION
                        && !key.expr().columns().isEmpty())
                .flatMap(key -> resolve(key.expr().columns().getFirst(), own).stream())
                .toList();
        if (targets.size() != keys.size()
                || targets.stream().map(Target::search).distinct().count() != 1) {
            return;
        }
        for (int i = 0; i < keys.size(); i++) {
            int after = tokens.afterPath(keys.get(i).expr().columns().getFirst().at());
            targets.get(i).add(Use.SORTED, tokens.get(after).is("DESC") ? Form.DESCENDING : Form.PLAIN);
        }
        if (limited) {
            targets.getFirst().search().limit();
        }
    }

    private List<TableSearch> tables(List<Source> sources, List<Expr> filters, List<TableSearch> outer) {
        List<TableSearch> own = new ArrayList<>();
        List<Expr> conditions = new ArrayList<>(filters);
        gather(sources, own, conditions, outer);
        found.addAll(own);
        conditions.forEach(condition -> condition(condition, both(own, outer)));
        return own;
    }

    private void gather(List<Source> sources, List<TableSearch> own, List<Expr> conditions, List<TableSearch> outer) {
        for (Source source : sources) {
            switch (source) {
                case Source.Table table ->
                    own.add(new TableSearch(table.name(), table.alias().name()));
                case Source.Group group -> gather(group.sources(), own, conditions, outer);
                case Source.Derived derived -> query(derived.query(), derived.lateral() ? both(own, outer) : outer);
                case Source.Condition(Expr on) -> conditions.add(on);
                case Source.Using(List<String> columns) ->
                    columns.forEach(column -> own.forEach(search ->
                            columnOf(search, column).ifPresent(target -> target.add(Use.JOINED, Form.PLAIN))));
                case Source.CteUse _, Source.Function _, Source.Natural _ -> {}
            }
        }
    }

    private void condition(Expr condition, List<TableSearch> visible) {
        condition.subqueries().forEach(subquery -> query(subquery.query(), visible));
        for (Expr.Ref ref : condition.columns()) {
            resolve(ref, visible)
                    .ifPresent(target -> Comparison.of(ref.at(), tokens, values)
                            .ifPresent(comparison -> compare(target, comparison, condition, visible)));
        }
    }

    private void compare(Target target, Comparison comparison, Expr condition, List<TableSearch> visible) {
        Optional<Expr.Ref> other = condition.columns().stream()
                .filter(ref -> ref.at() <= comparison.operand() && comparison.operand() < tokens.afterPath(ref.at()))
                .filter(ref -> ref.table() != null || resolve(ref, visible).isPresent())
                .findFirst();
        if (other.isEmpty()) {
            target.add(comparison.use(), comparison.form());
        } else if (comparison.use() == Use.EQUAL
                && resolve(other.get(), visible)
                        .filter(same -> same.search().equals(target.search()))
                        .isEmpty()) {
            target.add(Use.JOINED, comparison.form());
        }
    }

    private Optional<Target> resolve(Expr.Ref ref, List<TableSearch> visible) {
        String name = ref.name();
        return name == null
                ? Optional.empty()
                : visible.stream()
                        .filter(search -> ref.table() == null || search.alias().equalsIgnoreCase(ref.table()))
                        .flatMap(search -> columnOf(search, name).stream())
                        .findFirst();
    }

    private Optional<Target> columnOf(TableSearch search, String name) {
        boolean exact = tokens.dialect().has(Quirk.EXACT_COLUMN_NAMES);
        return columnsOf.apply(search.table()).stream()
                .filter(column -> exact ? column.equals(name) : column.equalsIgnoreCase(name))
                .findFirst()
                .map(column -> new Target(search, column));
    }

    private static List<TableSearch> both(List<TableSearch> inner, List<TableSearch> outer) {
        return Stream.concat(inner.stream(), outer.stream()).toList();
    }
}

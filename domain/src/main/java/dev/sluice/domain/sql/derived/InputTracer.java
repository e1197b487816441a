package dev.sluice.domain.sql.derived;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Derivation.Input;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.lineage.WorkMeter;
import dev.sluice.domain.sql.tree.Expr;
import dev.sluice.domain.sql.tree.Item;
import dev.sluice.domain.sql.tree.Query;
import dev.sluice.domain.sql.tree.Reach;
import dev.sluice.domain.sql.tree.Source;
import dev.sluice.domain.sql.tree.Term;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stored columns that each result of a definition depends on. Unlike a caller's statement, a definition is not
 * judged: its filters and sorts are its owner's, and fixed, so only what flows into a result matters.
 */
final class InputTracer {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_-]+");

    private static final Set<String> BEFORE_KEYS = Words.of("-> ->> #> #>> [");

    private final DefiningQuery definition;
    private final Tokens tokens;
    private final CatalogFacts facts;
    private final UnaryOperator<TableName> placed;
    private final WorkMeter work = new WorkMeter();
    private final Map<Integer, List<Traced>> ctes = new HashMap<>();

    /** Takes the facts about the definition's tables, and the way from a name in it to a name in them. */
    InputTracer(DefiningQuery definition, CatalogFacts facts, UnaryOperator<TableName> placed) {
        this.definition = definition;
        this.tokens = definition.tokens();
        this.facts = facts;
        this.placed = placed;
    }

    /** A CTE may use itself or a later one, so the query is traced until no input spreads any further. */
    List<Traced> results() {
        while (true) {
            Map<Integer, List<Traced>> assumed = Map.copyOf(ctes);
            List<Traced> results = query(definition.query(), new VisibleNames(null));
            if (assumed.equals(ctes)) {
                return results;
            }
        }
    }

    private List<Traced> query(Query query, VisibleNames outer) {
        for (Query.Cte cte : query.ctes()) {
            List<Traced> columns = new ArrayList<>(Traced.renamed(query(cte.body(), outer), cte.columns()));
            if (cte.traversal() != null) {
                columns.addAll(Traced.shuffled(columns));
            }
            ctes.put(cte.id(), columns);
        }
        List<Traced> columns = List.of();
        for (Term term : query.terms()) {
            columns = Traced.stacked(columns, term(term, outer));
        }
        work.spend(100 + 20 * Traced.mixed(columns).size() + 20 * columns.size());
        return columns;
    }

    private List<Traced> term(Term term, VisibleNames outer) {
        return switch (term) {
            case Term.Nested(Query inner) -> query(inner, outer);
            case Term.Values values -> {
                Set<Input> inputs = inputs(values.cells(), outer);
                yield inputs.isEmpty() && values.width() > 0
                        ? Collections.nCopies(values.width(), new Traced("", inputs))
                        : List.of(new Traced(null, inputs));
            }
            case Term.Select select -> select(select, new VisibleNames(outer), outer);
            case Term.Change _ -> List.of(Traced.anyOf(null, Set.of()));
        };
    }

    private List<Traced> select(Term.Select select, VisibleNames names, VisibleNames outer) {
        List<Traced> star = from(select.from(), names, outer);
        List<Traced> results = new ArrayList<>();
        for (Item item : select.items()) {
            List<Traced> columns = item(item, star, names);
            columns.forEach(names::addSelected);
            results.addAll(columns);
        }
        return results;
    }

    private List<Traced> item(Item item, List<Traced> star, VisibleNames names) {
        return switch (item) {
            case Item.Star(String table) -> table == null ? star : names.star(table);
            case Item.Plain(Expr.Ref column, String alias) -> {
                List<Traced> meant = names.meantBy(column);
                yield one(
                        alias == null ? column.name() : alias,
                        meant.size() == 1 ? meant.getFirst().inputs() : Traced.mixed(meant));
            }
            case Item.Prefix(Expr.Ref column, String alias) -> one(alias, Traced.mixed(names.meantBy(column)));
            case Item.Scalar(Query query, String alias) -> one(alias, Traced.mixed(query(query, names)));
            case Item.Called(Expr expr, String function, Reach.Span span) -> one(function, inputs(expr, span, names));
            case Item.Computed(Expr expr, String alias, boolean _, Reach.Span span) ->
                one(alias == null ? tokens.source(span.from(), span.to()) : alias, inputs(expr, span, names));
            case Item.Expanded(Expr expr, Reach.Span span) -> List.of(Traced.anyOf(null, inputs(expr, span, names)));
        };
    }

    private static List<Traced> one(@Nullable String name, Set<Input> inputs) {
        return List.of(new Traced(Objects.requireNonNullElse(name, ""), inputs));
    }

    /** Adds the sources to the names, and returns the columns of {@code *}. */
    private List<Traced> from(List<Source> sources, VisibleNames names, VisibleNames outer) {
        List<Traced> star = new ArrayList<>();
        boolean natural = false;
        boolean merged = false;
        int last = 0;
        for (Source source : sources) {
            if (source instanceof Source.Using(List<String> shared)) {
                merge(star, last, shared);
                merged = true;
            } else if (!(source instanceof Source.Condition)) {
                last = star.size();
                star.addAll(source(source, names, outer));
                if (natural) {
                    merge(
                            star,
                            last,
                            star.stream()
                                    .limit(last)
                                    .map(Traced::name)
                                    .filter(Objects::nonNull)
                                    .toList());
                    merged = true;
                }
                natural = source instanceof Source.Natural;
            }
        }
        return merged && !tokens.dialect().has(Quirk.USING_KEEPS_FIRST_TABLE) ? Traced.shuffled(star) : star;
    }

    /** A column that a join shares appears once, on the left, and may hold the value of either side. */
    private static void merge(List<Traced> star, int rightStart, List<String> shared) {
        for (String name : shared) {
            Set<Input> inputs = Traced.mixed(VisibleNames.named(star, name));
            star.subList(rightStart, star.size()).removeIf(column -> name.equalsIgnoreCase(column.name()));
            star.replaceAll(column -> name.equalsIgnoreCase(column.name()) ? new Traced(name, inputs) : column);
        }
    }

    private List<Traced> source(Source source, VisibleNames names, VisibleNames outer) {
        return switch (source) {
            case Source.Table(TableName name, Source.Alias alias) -> table(placed.apply(name), alias, names);
            case Source.CteUse(int id, Source.Alias alias) -> named(ctes.getOrDefault(id, List.of()), alias, names);
            case Source.Derived(Query query, boolean lateral, Source.Alias alias) ->
                named(query(query, lateral ? names : outer), alias, names);
            case Source.Group(List<Source> inner, Source.Alias alias) -> {
                List<Traced> columns = from(inner, names, outer);
                yield alias.name().isEmpty() ? columns : named(columns, alias, names);
            }
            case Source.Function function -> {
                Reach.Span span = new Reach.Span(function.open(), tokens.after(function.open()));
                yield named(List.of(Traced.anyOf(null, inputs(function.call(), span, names))), function.alias(), names);
            }
            case Source.Condition _, Source.Using _, Source.Natural _ -> List.of();
        };
    }

    private List<Traced> table(TableName table, Source.Alias alias, VisibleNames names) {
        List<CatalogFacts.Table> found = facts.resolve(table);
        if (found.isEmpty()) {
            return named(List.of(Traced.anyOf(table, Set.of())), alias, names);
        }
        // A column that * leaves out, or that the account may not see, can still be named.
        names.addUnlisted(alias.name(), Traced.anyOf(table, Set.of()));
        List<Traced> columns = new ArrayList<>();
        for (Column column : found.getFirst().columns()) {
            columns.add(new Traced(column.name(), Set.of(new Input(table, column.name(), true))));
        }
        return named(columns, alias, names);
    }

    private List<Traced> named(List<Traced> columns, Source.Alias alias, VisibleNames names) {
        work.spend(20 * columns.size());
        List<Traced> renamed = Traced.renamed(columns, alias.columns());
        names.add(alias.name(), renamed);
        return renamed;
    }

    private Set<Input> inputs(Expr expr, VisibleNames names) {
        List<Traced> used = new ArrayList<>();
        for (Expr.Ref column : expr.columns()) {
            if (column.use() != Expr.Use.PRESENCE) {
                used.addAll(names.meantBy(column));
            }
        }
        for (Expr.Subquery subquery : expr.subqueries()) {
            if (!subquery.exists()) {
                used.addAll(query(subquery.query(), names));
            }
        }
        return Traced.mixed(used);
    }

    /** With the keys that the expression takes out of JSON, and the fields that it takes out of a row. */
    private Set<Input> inputs(Expr expr, Reach.Span span, VisibleNames names) {
        Set<Input> inputs = inputs(expr, names);
        boolean takesPath = false;
        for (int at = span.from(); at < span.to(); at++) {
            Token token = tokens.get(at);
            Token before = tokens.get(at - 1);
            takesPath |= token.isName() && token.text().contains("_extract_path");
            boolean key =
                    token.is(Token.Kind.STRING) && (takesPath || token.text().contains("$.") || before.in(BEFORE_KEYS));
            if (key || (token.isName() && before.is(".") && !tokens.get(at - 2).isName())) {
                WORD.matcher(token.text()).results().forEach(word -> inputs.add(Input.named(word.group())));
            }
        }
        return inputs;
    }
}

package dev.sluice.domain.sql.derived;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Derivation.Input;
import dev.sluice.domain.guard.Derivation.SourceRow;
import dev.sluice.domain.guard.JsonUse;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Token;
import dev.sluice.domain.sql.lex.Tokens;
import dev.sluice.domain.sql.lineage.DefinitionText;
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
import java.util.IdentityHashMap;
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

    private static final JsonUse CUT = new JsonUse(JsonUse.Outcome.TAKEN_APART, null, false);

    private final DefiningQuery definition;
    private final Tokens tokens;
    private final CatalogFacts facts;
    private final UnaryOperator<TableName> placed;
    private final WorkMeter work = new WorkMeter();
    private final Map<Integer, List<Traced>> ctes = new HashMap<>();
    private final IdentityHashMap<Source.Alias, Integer> sourceNumbers = new IdentityHashMap<>();
    private final DefinitionText text;

    /** Takes the facts about the definition's tables, and the way from a name in it to a name in them. */
    InputTracer(DefiningQuery definition, CatalogFacts facts, UnaryOperator<TableName> placed) {
        this.definition = definition;
        this.tokens = definition.tokens();
        this.text = new DefinitionText(tokens);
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
        List<Traced> star = from(select.from(), select.conditions(), List.of(), names, outer);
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
            case Item.Prefix(Expr.Ref column, String alias) ->
                one(alias, Traced.mixed(used(names.meantBy(column), CUT)));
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

    /**
     * Adds the sources to the names, and returns the columns of {@code *}.
     *
     * @param around the filters of the brackets that the sources are in
     */
    private List<Traced> from(
            List<Source> sources, List<Expr> clauses, List<Expr> around, VisibleNames names, VisibleNames outer) {
        List<Traced> star = new ArrayList<>();
        boolean natural = false;
        boolean merged = false;
        int last = 0;
        for (int i = 0; i < sources.size(); i++) {
            Source source = sources.get(i);
            if (source instanceof Source.Using(List<String> shared)) {
                merge(star, last, shared);
                merged = true;
            } else if (!(source instanceof Source.Condition)) {
                last = star.size();
                List<Expr> filters = new ArrayList<>(around);
                filters.addAll(text.filtering(sources, i, clauses));
                star.addAll(source(source, filters, names, outer));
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

    private List<Traced> source(Source source, List<Expr> filters, VisibleNames names, VisibleNames outer) {
        return switch (source) {
            case Source.Table(TableName name, Source.Alias alias) ->
                named(table(placed.apply(name), alias, names), alias, filters, names);
            case Source.CteUse(int id, Source.Alias alias) -> named(cte(id), alias, filters, names);
            case Source.Derived(Query query, boolean lateral, Source.Alias alias) ->
                named(query(query, lateral ? names : outer), alias, filters, names);
            case Source.Group(List<Source> inner, Source.Alias alias) ->
                alias.name().isEmpty()
                        ? from(inner, List.of(), filters, names, outer)
                        : named(from(inner, List.of(), List.of(), names, outer), alias, filters, names);
            case Source.Function function -> named(function(function, names), function.alias(), filters, names);
            case Source.Condition _, Source.Using _, Source.Natural _ -> List.of();
        };
    }

    /** The rows of a union are not told apart here, since a recursive one has no end of them. */
    private List<Traced> cte(int id) {
        return ctes.getOrDefault(id, List.of()).stream()
                .map(column -> column.inputs().size() > 1 ? column.map(Input::changed) : column)
                .toList();
    }

    private List<Traced> function(Source.Function function, VisibleNames names) {
        Reach.Span span = new Reach.Span(function.open(), tokens.after(function.open()));
        Traced any = Traced.anyOf(null, inputs(function.call(), span, names));
        if (!DefinitionText.givesEntries(function.name())) {
            return List.of(any);
        }
        Traced key =
                any.as("key").map(input -> new Input(input.table(), input.column(), false, input.row(), JsonUse.WHOLE));
        return List.of(key, any);
    }

    private List<Traced> table(TableName table, Source.Alias alias, VisibleNames names) {
        List<CatalogFacts.Table> found = facts.resolve(table);
        if (found.isEmpty()) {
            return List.of(Traced.anyOf(table, Set.of()));
        }
        // A column that * leaves out, or that the account may not see, can still be named.
        names.addUnlisted(alias.name(), Traced.anyOf(table, Set.of()));
        SourceRow row = new SourceRow(text.hasSubtotals() ? null : "", Map.of());
        return found.getFirst().columns().stream()
                .map(column -> new Traced(column.name(), Set.of(new Input(table, column.name(), true).in(row))))
                .toList();
    }

    private List<Traced> named(List<Traced> columns, Source.Alias alias, List<Expr> filters, VisibleNames names) {
        work.spend(20 * columns.size());
        // Two uses of one table or CTE give different rows.
        int number = sourceNumbers.computeIfAbsent(alias, _ -> sourceNumbers.size());
        List<Traced> renamed = new ArrayList<>(Traced.renamed(columns, alias.columns()));
        renamed.replaceAll(column -> column.map(input -> input.in(input.row().through(number))));
        List<String> known =
                renamed.stream().map(Traced::name).filter(Objects::nonNull).toList();
        text.fixedBy(filters, alias.name(), known)
                .forEach((name, texts) -> fix(renamed, VisibleNames.named(renamed, name), texts));
        names.add(alias.name(), renamed);
        return renamed;
    }

    private static void fix(List<Traced> columns, List<Traced> meantByKey, List<String> texts) {
        if (meantByKey.size() == 1) {
            columns.replaceAll(column -> column.where(meantByKey.getFirst(), texts));
        }
    }

    private Set<Input> inputs(Expr expr, VisibleNames names) {
        List<Traced> used = new ArrayList<>();
        for (Expr.Ref column : expr.columns()) {
            List<Traced> meant = new ArrayList<>(names.meantBy(column));
            if (column.use() != Expr.Use.PRESENCE && !meant.isEmpty()) {
                text.choosing(column)
                        .forEach((key, texts) -> fix(
                                meant, names.meantBy(new Expr.Ref(column.table(), key, Expr.Use.VALUE, -1)), texts));
                used.addAll(used(meant, text.use(expr, column)));
            }
        }
        for (Expr.Subquery subquery : expr.subqueries()) {
            if (!subquery.exists()) {
                used.addAll(used(query(subquery.query(), names), text.use(expr, subquery)));
            }
        }
        return Traced.mixed(used);
    }

    private static List<Traced> used(List<Traced> columns, JsonUse use) {
        return columns.stream()
                .map(column -> column.map(input -> input.used(use)))
                .toList();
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

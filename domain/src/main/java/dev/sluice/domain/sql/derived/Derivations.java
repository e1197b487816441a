package dev.sluice.domain.sql.derived;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.Derivation;
import dev.sluice.domain.guard.Derivation.Input;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.sql.dialect.Words;
import dev.sluice.domain.sql.lex.Batch;
import dev.sluice.domain.sql.lex.Tokens;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** Follows some names through views to the tables behind them. A plain table costs one question, and each level of views one more. */
public final class Derivations {
    /**
     * A catalog's answer to one question.
     *
     * @param definitions by the name that was asked about
     */
    public record Resolved(CatalogFacts facts, Map<TableName, Definition> definitions) {}

    private record ReadView(Definition.View view, Optional<DefiningQuery> query, Set<TableName> reads) {}

    private static final Set<String> BEFORE_TABLES = Words.of("FROM JOIN ONLY ( ,");

    private final Dialect dialect;
    private final Map<TableName, ReadView> views = new HashMap<>();
    private final Map<TableName, Derivation> derivations = new HashMap<>();
    private CatalogFacts facts = CatalogFacts.NONE;

    private Derivations(Dialect dialect) {
        this.dialect = dialect;
    }

    public static CatalogFacts follow(
            Set<TableName> names, Dialect dialect, Function<Set<TableName>, Resolved> catalog) {
        return new Derivations(dialect).follow(names, catalog);
    }

    private CatalogFacts follow(Set<TableName> names, Function<Set<TableName>, Resolved> catalog) {
        Set<TableName> asked = new HashSet<>(names);
        Set<TableName> next = names;
        do {
            Resolved resolved = catalog.apply(next);
            facts = facts.and(resolved.facts());
            resolved.definitions().forEach(this::add);
            next = new LinkedHashSet<>();
            for (ReadView view : views.values()) {
                view.reads().stream().filter(asked::add).forEach(next::add);
            }
        } while (!next.isEmpty());
        views.forEach((name, view) -> derivations.put(name, derive(name, view)));
        return facts.withDerivations(derivations);
    }

    private void add(TableName name, Definition definition) {
        // The engine's own views have lists of what they give away.
        if (facts.resolve(name).stream().allMatch(CatalogFacts.Table::system)) {
            return;
        }
        switch (definition) {
            case Definition.View view -> {
                Optional<DefiningQuery> query = DefiningQuery.ofView(view.sql(), dialect);
                Set<TableName> reads =
                        query.map(DefiningQuery::tables).orElseGet(() -> tablesAtAGlance(view.sql())).stream()
                                .map(table -> placed(table, view))
                                .collect(Collectors.toSet());
                views.put(name, new ReadView(view, query, reads));
            }
            case Definition.Generated(Map<String, String> expressions) -> {
                Map<String, Set<Input>> inputs = new HashMap<>();
                expressions.forEach((column, sql) -> inputs.put(column, inputsOfGenerated(name, column, sql)));
                derivations.put(name, new Derivation(Set.of(), inputs, true));
            }
        }
    }

    private Derivation derive(TableName name, ReadView view) {
        List<String> columns = facts.resolve(name).getFirst().columns().stream()
                .map(Column::name)
                .toList();
        Optional<List<Traced>> results =
                view.query().flatMap(query -> trace(query, table -> placed(table, view.view())));
        List<Traced> traced = results.orElse(List.of(Traced.anyOf(null, Set.of())));
        // Db2 keeps a * as it was typed, though the table may have gained columns since.
        boolean fits = traced.size() == columns.size() || Traced.placedCount(traced) < traced.size();
        Map<String, Set<Input>> inputs = new HashMap<>();
        Traced.renamed(fits ? traced : Traced.shuffled(traced), columns).stream()
                .limit(columns.size())
                .forEach(column -> inputs.put(Objects.requireNonNull(column.name()), column.inputs()));
        return new Derivation(view.reads(), inputs, results.isPresent());
    }

    /** An expression that cannot be read is taken to use each column whose name is in its text. */
    private Set<Input> inputsOfGenerated(TableName table, String column, String sql) {
        String text = sql.toLowerCase(Locale.ROOT);
        return DefiningQuery.ofColumn(table, column, sql, dialect)
                .flatMap(query -> trace(query, _ -> table))
                .map(Traced::mixed)
                .orElseGet(() -> facts.resolve(table).stream()
                        .flatMap(found -> found.columns().stream())
                        .filter(other -> text.contains(other.name().toLowerCase(Locale.ROOT)))
                        .map(other -> new Input(table, other.name(), false))
                        .collect(Collectors.toSet()));
    }

    private Optional<List<Traced>> trace(DefiningQuery query, UnaryOperator<TableName> placed) {
        try {
            return Optional.of(new InputTracer(query, facts, placed).results());
        } catch (Refusal tooIntricate) {
            return Optional.empty();
        }
    }

    /** Any name where a table's could stand, so that {@code deny_tables} holds though the grammar is unknown. */
    private Set<TableName> tablesAtAGlance(String sql) {
        Set<TableName> tables = new HashSet<>();
        try {
            for (Tokens tokens : Batch.split(sql, dialect)) {
                for (int at = 1; at < tokens.size(); at++) {
                    if (tokens.get(at).isName() && tokens.get(at - 1).in(BEFORE_TABLES)) {
                        int name = tokens.afterPath(at) - 1;
                        tables.add(new TableName(
                                name > at ? tokens.get(name - 2).text() : null,
                                tokens.get(name).text()));
                    }
                }
            }
        } catch (Refusal notEvenTokens) {
            return Set.of();
        }
        return tables;
    }

    private static TableName placed(TableName table, Definition.View view) {
        return table.schema() == null ? new TableName(view.schema(), table.name()) : table;
    }
}

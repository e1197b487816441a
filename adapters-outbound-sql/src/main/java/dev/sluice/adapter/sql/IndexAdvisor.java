package dev.sluice.adapter.sql;

import dev.sluice.adapter.sql.session.Inquiry;
import dev.sluice.adapter.sql.session.Planner;
import dev.sluice.application.port.out.Catalog;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.domain.advice.ExistingIndexes;
import dev.sluice.domain.advice.IndexAdvice;
import dev.sluice.domain.advice.IndexKey;
import dev.sluice.domain.advice.TableSearch;
import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.SqlOperation;
import dev.sluice.domain.sql.SqlStatement;
import dev.sluice.domain.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Proposes indexes for one statement. It asks only for plans, in read-only mode, and builds nothing. */
final class IndexAdvisor {
    private static final int MOST_TABLES = 8;
    private static final int MOST_CANDIDATES = 24;
    private static final Set<String> INDEXABLE =
            Set.of("table", "partitioned table", "partition", "child table", "materialized view");

    private final Planner planner;
    private final SqlStatement statement;
    private final boolean generic;
    private final Map<TableName, TableDetail> tables = new HashMap<>();
    private final List<TableSearch> searches;

    /** Reads the catalog, so that no session is held meanwhile. */
    IndexAdvisor(Planner planner, SqlOperation operation, Catalog catalog, TableRules rules) {
        this.planner = planner;
        this.statement = operation.statements().getFirst();
        this.generic = !statement.is(SqlStatement.Trait.WANTS_ADVICE);
        operation.tables(0).stream()
                .limit(MOST_TABLES)
                .forEach(name -> catalog.describe(name)
                        .filter(table -> rules.permits(table.summary().name()))
                        .ifPresent(table -> tables.put(name, table)));
        this.searches = operation.searches(name -> Optional.ofNullable(tables.get(name)).stream()
                .flatMap(table -> table.columns().stream())
                .map(column -> column.column().name())
                .toList());
    }

    boolean hasCandidates() {
        return !candidates().isEmpty();
    }

    Optional<Value> advise(Inquiry inquiry) {
        // Planning can evaluate a function, and nobody has asked for someone else's to be.
        boolean mayPlan = !generic || statement.lookups().uncommonFunctions().isEmpty();
        Optional<Planner.Trial> trial =
                mayPlan ? planner.tryOut(inquiry, statement.text(), generic, candidates()) : Optional.empty();
        if (trial.isPresent()) {
            return trial.filter(tried -> !tried.creates().isEmpty())
                    .map(tried -> IndexAdvice.tested(tried.creates(), tried.before(), tried.after()));
        }
        if (generic) {
            return IndexAdvice.untested(
                    guess(this::hasNoIndexAtAll),
                    "no index starts with a column that it searches by." + planner.howToTest(generic));
        }
        Planner.Waste waste = planner.wasteIn(inquiry.rows(statement.text()));
        Predicate<TableSearch> scanned =
                search -> waste.scanned().contains(search.alias().toLowerCase(Locale.ROOT));
        // Once a scanned table can be looked up, the join turns round, and the table that drives it is scanned instead.
        boolean turns = searches.stream().anyMatch(search -> scanned.test(search) && search.isDrivenIn(searches));
        return IndexAdvice.untested(
                guess(search -> turns || scanned.test(search) || (waste.sorts() && search.wantsFirstRows())),
                "the plan reads or sorts more rows than it keeps." + planner.howToTest(generic));
    }

    private List<String> candidates() {
        return creates(search -> search.candidates().stream()
                        .filter(keys -> !existing(search).startWith(keys)
                                || keys.getLast().form() != IndexKey.Form.PLAIN)
                        .toList())
                .limit(MOST_CANDIDATES)
                .toList();
    }

    private List<Value> guess(Predicate<TableSearch> needsHelp) {
        return creates(search -> needsHelp.test(search)
                        ? search.bestGuess(search.isDrivenIn(searches), existing(search))
                        : List.of())
                .map(Value::of)
                .toList();
    }

    private Stream<String> creates(Function<TableSearch, List<List<IndexKey>>> indexes) {
        return searches.stream()
                .filter(search -> tables.containsKey(search.table())
                        && isWorthIndexing(detail(search).summary()))
                .flatMap(search ->
                        indexes.apply(search).stream().flatMap(keys -> planner.create(detail(search), keys).stream()))
                .distinct();
    }

    /** With no plan to go by, an index that serves it in part may be good enough. */
    private boolean hasNoIndexAtAll(TableSearch search) {
        return search.bestGuess(search.isDrivenIn(searches), existing(search)).stream()
                .flatMap(List::stream)
                .noneMatch(key -> existing(search).startWith(List.of(key)));
    }

    /** A partial, invalid or full-text index serves other searches than these. */
    private ExistingIndexes existing(TableSearch search) {
        List<TableDetail.Index> whole = detail(search).indexes().stream()
                .filter(index -> "btree".equals(index.kind()) || "hash".equals(index.kind()))
                .toList();
        return new ExistingIndexes(
                whole.stream().map(TableDetail.Index::columns).toList(),
                whole.stream()
                        .filter(TableDetail.Index::unique)
                        .map(TableDetail.Index::columns)
                        .toList());
    }

    private TableDetail detail(TableSearch search) {
        return Objects.requireNonNull(tables.get(search.table()));
    }

    /** A table that was never measured may be large. */
    private static boolean isWorthIndexing(Catalog.TableSummary table) {
        Long rows = table.rows();
        return INDEXABLE.contains(table.kind()) && (rows == null || rows >= TableSearch.LEAST_ROWS);
    }
}

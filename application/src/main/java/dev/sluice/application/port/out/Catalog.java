package dev.sluice.application.port.out;

import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.CalledFunction;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.guard.FunctionHazard;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.Dialect;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One database's structure, lent for one call. It reports everything; the pipeline leaves out what rules deny. */
public interface Catalog {
    /** How many to {@link #prepareToDescribe} at a time, where a page or a time limit may end before the tables do. */
    int DESCRIBED_TOGETHER = 10;

    /** How names are written and stored code is read. It is asked only of an engine that speaks SQL. */
    default Dialect dialect() {
        throw new IllegalStateException("A SQL engine's catalog must name its dialect");
    }

    /** For an engine that has no tables to list: a sentence that tells the caller how to look for a key. */
    default String howToFindKeys() {
        return "";
    }

    /** Resolves each name as the engine would in this call. */
    CatalogFacts facts(Set<TableName> names);

    /** What the catalog holds against each function that these calls could mean. Harmless ones are left out. */
    default Map<CalledFunction, FunctionHazard> hazards(Set<CalledFunction> called) {
        return Map.of();
    }

    /**
     * The texts that the look asks for, within its bounds. This is all that a catalog reads of the data for masking.
     *
     * @param counts the others can be left out, and then do not count towards the bounds
     * @throws Refusal if they cannot be read, which then counts as not knowing
     */
    default List<String> storedKeys(KeyLook look, Predicate<String> counts) {
        throw Code.STATEMENT_REFUSED.refusal("This engine cannot list stored keys.");
    }

    /** The sets of columns that tell a table's rows apart and that an index orders, the primary key first. */
    default List<Key> keys(CatalogFacts.Table table) {
        return List.of();
    }

    /**
     * One such set.
     *
     * @param seekable whether comparing with a value as it was shown finds exactly the rows that sort after it
     */
    record Key(List<Column> columns, boolean seekable) {
        public List<String> names() {
            return columns.stream().map(Column::name).toList();
        }
    }

    /** All that {@code db_health} can measure here, the most urgent first. Listing them asks the server nothing. */
    default List<Check> healthChecks(ConnectionSpec connection) {
        return List.of();
    }

    Overview overview();

    /** The user's tables in the call's schema, or in all that the connection covers. Partitions are left out. Empty for keys. */
    List<TableSummary> tables();

    /** The same tables, for a caller that needs no rows or sizes. On some engines those are the slow part. */
    default List<TableSummary> tablesWithoutEstimates() {
        return tables();
    }

    /** Columns of those tables whose name or comment matches a pattern. Reporting too many is harmless. */
    List<ColumnMatch> columnsMatching(List<Glob> patterns);

    /** Whether columns are found by reading a few documents, so that a rare one may be missed. */
    default boolean samplesColumns() {
        return false;
    }

    /** The masked fields of a table, where more than their names decides, as an index's mapping does. */
    default Optional<Set<String>> maskedFields(Masking masking, TableName table) {
        return Optional.empty();
    }

    /**
     * A few rows or documents as they are stored, for {@code doctor} to judge by their look. No tool may show them.
     *
     * @param columns those whose texts are wanted; giving others too is harmless
     */
    default List<Value.Obj> sample(TableName table, List<Column> columns, int most) {
        return List.of();
    }

    /** The same for an engine that has keys and no tables: a few keys, each with its fields, or with its value under no name. */
    default Map<TableName, Value.Obj> sampleKeys(int most) {
        return Map.of();
    }

    /** The source of the routines and triggers that can fail a statement in their own words, as far as the account may see it. */
    default List<String> raisingCode() {
        return List.of();
    }

    /** The schema that most databases keep their tables in, unless that has the database's own name. */
    default Optional<String> usualSchema() {
        return Optional.empty();
    }

    /** Says that the facts of these readings of a name will be wanted, and then probably this table's description. */
    default void expectToDescribe(Set<TableName> readings, TableName table) {}

    /** Says that these tables are about to be described, so that they can share round trips. */
    default void prepareToDescribe(List<TableName> tables) {}

    /** The table of exactly this name. An unqualified name resolves as in a query. */
    Optional<TableDetail> describe(TableName name);

    default WholeSchema whole() {
        return () -> tablesWithoutEstimates().stream()
                .flatMap(table -> describe(table.name()).stream())
                .map(table -> table.withExtras(Trees.EMPTY))
                .toList();
    }

    /**
     * The database as a whole.
     *
     * @param facts what the engine has of version, replica, size and extensions
     * @param schemas each with what the engine knows of it, such as a comment or a count of keys
     */
    record Overview(Value.Obj facts, Map<String, Value.Obj> schemas) {}

    record TableSummary(
            TableName name,
            String kind,
            @Nullable Long rows,
            @Nullable Long bytes,
            @Nullable String comment) {}

    record ColumnMatch(
            TableName table,
            String column,
            String type,
            @Nullable String comment) {}
}

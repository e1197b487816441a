package dev.sluice.domain.guard;

import dev.sluice.domain.connection.TableRules;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.StoredKeys;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog says about the names in an operation. It is asked, or else confirms them, in each call.
 *
 * @param defaultSchema where the engine would create a table whose name has no schema
 * @param tables what each name resolves to: nothing if it does not exist, several for an index alias or pattern
 * @param derivations what the views and generated columns among them are made from. Its names are in {@code tables} too.
 * @param functions those that it calls which the catalog holds something against, by name in lower case
 * @param looked what the looks at stored keys have found, where masking asked for any
 *
 * @param keys each table's sets of columns that tell its rows apart; fetched only where masking would otherwise refuse
 */
public record CatalogFacts(
        @Nullable String defaultSchema,
        Map<TableName, List<Table>> tables,
        Map<TableName, Derivation> derivations,
        Map<String, FunctionHazard> functions,
        Map<TableName, List<List<String>>> keys,
        Map<KeyLook, StoredKeys> looked) {
    public static final CatalogFacts NONE = new CatalogFacts(null, Map.of());

    public CatalogFacts(@Nullable String defaultSchema, Map<TableName, List<Table>> tables) {
        this(defaultSchema, tables, Map.of(), Map.of(), Map.of(), Map.of());
    }

    public CatalogFacts withFunctions(Map<String, FunctionHazard> found) {
        return new CatalogFacts(defaultSchema, tables, derivations, found, keys, looked);
    }

    public CatalogFacts withDerivations(Map<TableName, Derivation> found) {
        return new CatalogFacts(defaultSchema, tables, found, functions, keys, looked);
    }

    public CatalogFacts withKeys(Map<TableName, List<List<String>>> found) {
        return new CatalogFacts(defaultSchema, tables, derivations, functions, found, looked);
    }

    public boolean knowsKeys() {
        return !keys.isEmpty();
    }

    /** The keys of a table that is named as the catalog spells it. */
    public List<List<String>> keysOf(TableName table) {
        return keys.getOrDefault(table, List.of());
    }

    public CatalogFacts with(KeyLook look, StoredKeys found) {
        Map<KeyLook, StoredKeys> all = new HashMap<>(looked);
        all.put(look, found);
        return new CatalogFacts(defaultSchema, tables, derivations, functions, keys, all);
    }

    /** With what a later question brought. */
    public CatalogFacts and(CatalogFacts later) {
        Map<TableName, List<Table>> all = new HashMap<>(tables);
        all.putAll(later.tables);
        Map<TableName, Derivation> derived = new HashMap<>(derivations);
        derived.putAll(later.derivations);
        Map<TableName, List<List<String>>> allKeys = new HashMap<>(keys);
        allKeys.putAll(later.keys);
        return new CatalogFacts(
                defaultSchema == null ? later.defaultSchema : defaultSchema, all, derived, functions, allKeys, looked);
    }

    /**
     * One table that a name resolves to.
     *
     * @param name with its schema, as the catalog spells it
     * @param system whether it is one of the engine's own catalogs or activity views
     * @param columns in the order of {@code SELECT *}; for documents, dotted paths
     * @param relatives tables that share its rows: a partition's ancestors, and the children that a parent's scan reads
     * @param definition what else masking needs of it, in the engine's own terms: an index's mapping, or the paths of the
     *     fields inside a SQL table's columns
     */
    public record Table(
            TableName name, boolean system, List<Column> columns, List<TableName> relatives, Value definition) {
        public Table(TableName name, boolean system, List<Column> columns, List<TableName> relatives) {
            this(name, system, columns, relatives, Value.NULL);
        }

        public boolean isOpen(TableRules rules) {
            return system || rules.permits(name, relatives);
        }
    }

    /** Whether calling this function is what makes the operation need {@code call}. A preview must not evaluate it. */
    public boolean mayChangeData(String lowerCaseFunctionName) {
        return functions.containsKey(lowerCaseFunctionName);
    }

    /** Asked about {@code f()}, a catalog may answer with a system table, to say that no user or extension has made an f. */
    public boolean rulesOut(CalledFunction function) {
        return resolve(TableName.of(function.name() + "()")).stream().anyMatch(Table::system);
    }

    public List<Table> resolve(TableName name) {
        return tables.getOrDefault(name, List.of());
    }

    /**
     * What rules judge a name by. A table that is yet to be made is judged by where it would be. So is a missing one, so
     * that the answer does not tell whether a denied table exists.
     *
     * @param callSchema where that is, if the catalog did not say
     */
    public List<Table> resolveOrPlace(TableName name, @Nullable String callSchema) {
        List<Table> resolved = resolve(name);
        if (!resolved.isEmpty()) {
            return resolved;
        }
        String home = defaultSchema == null ? callSchema : defaultSchema;
        TableName placed = name.schema() == null ? new TableName(home, name.name()) : name;
        return List.of(new Table(placed, false, List.of(), List.of()));
    }

    public Derivation derivation(TableName name) {
        return derivations.getOrDefault(name, Derivation.NONE);
    }

    /** All that a view reads, through other views too. */
    public Set<TableName> behind(TableName name) {
        return behind(name, _ -> true);
    }

    private Set<TableName> behind(TableName name, Predicate<TableName> entered) {
        Set<TableName> behind = new LinkedHashSet<>();
        Deque<TableName> open = new ArrayDeque<>(List.of(name));
        while (!open.isEmpty()) {
            TableName view = open.remove();
            if (entered.test(view)) {
                derivation(view).reads().stream().filter(behind::add).forEach(open::add);
            }
        }
        return behind;
    }

    /**
     * Whether a view shows the rows of a table in {@code deny_tables}, with no trusted view on the way. That a table is not
     * in {@code allow_tables} or {@code schemas} is no reason: opening a view in its place is the usual way to share a part.
     */
    public boolean readsDenied(TableName name, TableRules rules) {
        return behind(name, view -> resolve(view).stream().noneMatch(table -> rules.trusts(table.name()))).stream()
                .flatMap(source -> resolveOrPlace(source, null).stream())
                .anyMatch(table -> !table.system() && rules.denies(table.name(), table.relatives()));
    }

    /** Whether the rules permit all that the name leads to. */
    public boolean isOpen(TableName name, TableRules rules, @Nullable String callSchema) {
        return resolveOrPlace(name, callSchema).stream().allMatch(table -> table.isOpen(rules))
                && !readsDenied(name, rules);
    }
}

package dev.sluice.domain.advice;

import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * How a query finds its rows in one table. An index serves it best with the keys that are compared for equality first, and
 * then those that are sorted by or else one that is compared with a range.
 */
public final class TableSearch {
    /** A smaller table is read whole in about the time that planning takes. */
    public static final long LEAST_ROWS = 1_000;

    private static final int MOST_EQUAL = 3;
    private static final int MOST_KEYS = 4;

    private final TableName table;
    private final String alias;
    private final Map<Use, List<IndexKey>> keys = new EnumMap<>(Use.class);
    private boolean limited;

    public enum Use {
        EQUAL,
        /** Equal to one of a list. */
        LISTED,
        RANGE,
        /** Equal to a column of another table. */
        JOINED,
        /** Compared in one branch of an OR, each of which needs an index of its own. */
        ALTERNATIVE,
        SORTED
    }

    public TableSearch(TableName table, String alias) {
        this.table = table;
        this.alias = alias;
    }

    public TableName table() {
        return table;
    }

    /** What the query, and so its plan, calls the table. */
    public String alias() {
        return alias;
    }

    public void add(Use use, IndexKey key) {
        keys.computeIfAbsent(use, _ -> new ArrayList<>()).add(key);
    }

    /** Says that only the first rows of the order are wanted. */
    public void limit() {
        limited = true;
    }

    /** Whether an index in its order would let the query stop early. */
    public boolean wantsFirstRows() {
        return limited && !of(Use.SORTED).isEmpty();
    }

    /** Whether another table of the query picks its own rows, so that this one can be looked up for those alone. */
    public boolean isDrivenIn(List<TableSearch> query) {
        return query.stream().anyMatch(other -> !other.equals(this) && other.isNarrow());
    }

    private boolean isNarrow() {
        return !of(Use.EQUAL, Use.LISTED, Use.RANGE).isEmpty() || wantsFirstRows();
    }

    /** Every index that is worth putting to a planner. */
    public List<List<IndexKey>> candidates() {
        List<List<IndexKey>> all = new ArrayList<>(List.of(afterEqual(List.of()), afterEqual(of(Use.SORTED))));
        of(Use.LISTED, Use.RANGE).forEach(key -> all.add(afterEqual(List.of(key))));
        of(Use.JOINED).forEach(key -> all.addAll(List.of(List.of(key), joinedBy(key))));
        of(Use.ALTERNATIVE).forEach(key -> all.add(List.of(key)));
        return all.stream().filter(index -> !index.isEmpty()).distinct().toList();
    }

    /**
     * The indexes that reason alone would build; mostly one.
     *
     * @param driven see {@link #isDrivenIn}
     */
    public List<List<IndexKey>> bestGuess(boolean driven, ExistingIndexes existing) {
        if (existing.findOneRowBy(of(Use.EQUAL))) {
            return List.of();
        }
        Optional<IndexKey> join = of(Use.JOINED).stream()
                .filter(key -> !existing.startWith(List.of(key)))
                .findFirst();
        List<List<IndexKey>> guess;
        if (driven && join.isPresent()) {
            guess = List.of(joinedBy(join.get()));
        } else if (isNarrow()) {
            guess = List.of(afterEqual(wantsFirstRows() && of(Use.LISTED).isEmpty() ? of(Use.SORTED) : firstRange()));
        } else {
            guess = of(Use.ALTERNATIVE).stream().distinct().map(List::of).toList();
        }
        return guess.stream().filter(index -> !existing.startWith(index)).toList();
    }

    private List<IndexKey> firstRange() {
        return of(Use.LISTED, Use.RANGE).stream().limit(1).toList();
    }

    private List<IndexKey> joinedBy(IndexKey key) {
        return index(Stream.concat(Stream.of(key), afterEqual(firstRange()).stream()));
    }

    private List<IndexKey> afterEqual(List<IndexKey> rest) {
        // An index can be read backwards, so only a sort in both directions needs a descending key.
        boolean oneWay = rest.stream().allMatch(key -> key.form() == IndexKey.Form.DESCENDING);
        return index(Stream.concat(
                of(Use.EQUAL).stream().distinct().limit(MOST_EQUAL),
                rest.stream().map(key -> oneWay ? IndexKey.of(key.column()) : key)));
    }

    private static List<IndexKey> index(Stream<IndexKey> keys) {
        Map<String, IndexKey> byColumn = new LinkedHashMap<>();
        keys.forEach(key -> byColumn.putIfAbsent(key.column(), key));
        return byColumn.values().stream().limit(MOST_KEYS).toList();
    }

    private List<IndexKey> of(Use... uses) {
        return Stream.of(uses)
                .flatMap(use -> keys.getOrDefault(use, List.of()).stream())
                .toList();
    }
}

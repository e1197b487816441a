package dev.sluice.application.catalog;

import dev.sluice.application.port.out.TableDetail.ForeignKey;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds few foreign keys that connect some tables, through others where need be. */
final class ShortestJoins {
    /**
     * A way to a table from those already joined.
     *
     * @param crowd how many neighbours the tables on the way have. Between equally short ways this prefers a link table, such
     *     as {@code order_items}, to one that everything points at, such as {@code tenants}.
     */
    private record Way(TableName table, @Nullable Way before, int length, int crowd) {}

    private static final Comparator<Way> BEST_FIRST = Comparator.comparingInt(Way::length)
            .thenComparingInt(Way::crowd)
            .thenComparing(way -> way.table().toString());

    private final Map<TableName, Map<TableName, List<ForeignKey>>> neighbours = new HashMap<>();

    private ShortestJoins(List<ForeignKey> keys) {
        for (ForeignKey key : keys) {
            link(key.from(), key.to(), key);
            link(key.to(), key.from(), key);
        }
    }

    private void link(TableName one, TableName other, ForeignKey key) {
        neighbours
                .computeIfAbsent(one, _ -> new LinkedHashMap<>())
                .computeIfAbsent(other, _ -> new ArrayList<>())
                .add(key);
    }

    /**
     * Joins the nearest table to those joined so far, until none is in reach, and then starts anew from one that is left.
     * Where several keys link the same two tables, all are given: only the caller knows which one is meant.
     */
    static List<ForeignKey> among(List<TableName> tables, List<ForeignKey> keys) {
        ShortestJoins graph = new ShortestJoins(keys);
        Set<TableName> left = new LinkedHashSet<>(tables);
        Set<TableName> joined = new LinkedHashSet<>();
        List<ForeignKey> joins = new ArrayList<>();
        while (!left.isEmpty()) {
            Way way = graph.nearest(joined, left)
                    .orElseGet(() -> new Way(left.iterator().next(), null, 0, 0));
            graph.follow(way, joined, joins);
            left.remove(way.table());
        }
        return joins;
    }

    private Optional<Way> nearest(Set<TableName> joined, Set<TableName> wanted) {
        PriorityQueue<Way> open = new PriorityQueue<>(BEST_FIRST);
        joined.forEach(table -> open.add(new Way(table, null, 0, 0)));
        Set<TableName> seen = new HashSet<>();
        while (!open.isEmpty()) {
            Way way = open.remove();
            if (wanted.contains(way.table())) {
                return Optional.of(way);
            }
            if (seen.add(way.table())) {
                Set<TableName> next = around(way.table()).keySet();
                next.forEach(table -> open.add(new Way(table, way, way.length() + 1, way.crowd() + next.size())));
            }
        }
        return Optional.empty();
    }

    private void follow(Way way, Set<TableName> joined, List<ForeignKey> joins) {
        Way before = way.before();
        if (before != null) {
            follow(before, joined, joins);
            joins.addAll(around(before.table()).getOrDefault(way.table(), List.of()));
        }
        joined.add(way.table());
    }

    private Map<TableName, List<ForeignKey>> around(TableName table) {
        return neighbours.getOrDefault(table, Map.of());
    }
}

package dev.sluice.application.health;

import dev.sluice.application.port.out.Check;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Finds the sessions at the head of each queue for locks. Ending any other frees nobody. */
public final class BlockingTree {
    public static final String LONGEST_WAIT = "longest_wait_seconds";

    private static final String SESSION = "session";
    private static final String BLOCKED_BY = "blocked_by";
    private static final String WAIT = "wait_seconds";
    private static final int MOST_WAITERS_SHOWN = 6;

    private final Map<String, Value.Obj> sessions = new LinkedHashMap<>();
    private final Map<String, List<String>> waitersOf = new LinkedHashMap<>();
    private final Set<String> waiting = new HashSet<>();

    private BlockingTree(List<Value.Obj> rows) {
        for (Value.Obj row : rows) {
            String session = Objects.requireNonNull(Trees.text(row, SESSION));
            sessions.putIfAbsent(session, Trees.with(row, BLOCKED_BY, null));
            for (String blocker :
                    Objects.requireNonNullElse(Trees.text(row, BLOCKED_BY), "").split(",", -1)) {
                if (!blocker.isEmpty() && !blocker.equals(session)) {
                    waiting.add(session);
                    waitersOf.computeIfAbsent(blocker, _ -> new ArrayList<>()).add(session);
                }
            }
        }
    }

    /**
     * One row for each session that blocks and does not wait. A circle has none, and the server breaks it by itself.
     *
     * @param rows each with a numeric {@code session}; a waiter's with {@code wait_seconds}, and the sessions that it is
     *     {@code blocked_by} between commas. A blocker without a row is shown by its number alone.
     */
    public static List<Value.Obj> heads(List<Value.Obj> rows) {
        BlockingTree tree = new BlockingTree(rows);
        return tree.waitersOf.keySet().stream()
                .filter(session -> !tree.waiting.contains(session))
                .map(tree::head)
                .toList();
    }

    /** Breadth first, so that a session which waits for the head and for others too stands right under the head. */
    private Value.Obj head(String head) {
        Map<String, String> parents = new LinkedHashMap<>();
        Deque<String> next = new ArrayDeque<>(List.of(head));
        while (!next.isEmpty()) {
            String blocker = next.remove();
            for (String waiter : waitersOf.getOrDefault(blocker, List.of())) {
                if (parents.putIfAbsent(waiter, blocker) == null) {
                    next.add(waiter);
                }
            }
        }
        double longest = parents.keySet().stream()
                .mapToDouble(waiter -> Trees.number(sessions.get(waiter), WAIT))
                .max()
                .orElse(0);
        Value.Obj row = Trees.with(rowOf(head), "sessions_waiting", Value.of(parents.size()));
        return withWaiters(
                Trees.with(row, LONGEST_WAIT, Value.of((long) longest)),
                head,
                parents.entrySet().stream().limit(MOST_WAITERS_SHOWN).toList());
    }

    private Value.Obj withWaiters(Value.Obj row, String session, List<Map.Entry<String, String>> parents) {
        List<Value> waiters = parents.stream()
                .filter(entry -> entry.getValue().equals(session))
                .map(Map.Entry::getKey)
                .<Value>map(waiter -> withWaiters(Trees.with(rowOf(waiter), Check.FIX, null), waiter, parents))
                .toList();
        return waiters.isEmpty() ? row : Trees.with(row, Check.BLOCKS, new Value.Arr(waiters));
    }

    private Value.Obj rowOf(String session) {
        return sessions.getOrDefault(session, Trees.object(SESSION, new Value.Num(session)));
    }
}

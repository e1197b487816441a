package dev.sluice.domain.document.mongo;

import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** A cursor runs its query again and skips, so pages fit together only if the order is the same each time. */
final class PageOrder {
    /** After one of these, the order of what came before no longer shows. */
    private static final Set<String> REORDERING =
            Set.of("$group", "$sortByCount", "$sort", "$count", "$facet", "$bucket", "$bucketAuto", "$out", "$merge");

    private static final Value ASCENDING = Value.of(1);

    private PageOrder() {}

    /**
     * The server gives groups in a different order on every run. This settles it by their keys, which the guard has
     * checked and no index could have ordered.
     */
    static Value.Arr settled(List<Value> pipeline) {
        List<Value> stages = new ArrayList<>(pipeline);
        int last = lastReordering(stages);
        switch (nameAt(stages, last)) {
            case "$group" -> stages.add(last + 1, sort(new Fields().build()));
            case "$sortByCount" -> stages.add(last + 1, sort(Trees.object("count", Value.of(-1))));
            case "$sort" -> {
                int before = last - 1;
                while (nameAt(stages, before).equals("$match")) {
                    before--;
                }
                if (nameAt(stages, before).equals("$group")
                        && !keysAt(stages, last).fields().isEmpty()) {
                    stages.set(last, sort(keysAt(stages, last)));
                }
            }
            default -> {}
        }
        return new Value.Arr(stages);
    }

    /** Ending every sort with {@code _id} would settle ties too, but would keep most sorts from using their index. */
    static boolean mayTie(Query query) {
        Value.Obj keys = query.object("sort");
        if (query.op() == Op.AGGREGATE) {
            List<Value> stages = query.list("pipeline");
            int last = lastReordering(stages);
            keys = nameAt(stages, last).equals("$sort") ? keysAt(stages, last) : keys;
        }
        return !keys.fields().isEmpty() && keys.get("_id") == null && keys.get("$natural") == null;
    }

    private static Value sort(Value.Obj keys) {
        return Trees.object("$sort", keys.get("_id") == null ? Trees.with(keys, "_id", ASCENDING) : keys);
    }

    private static int lastReordering(List<Value> stages) {
        int last = stages.size() - 1;
        while (last >= 0 && !REORDERING.contains(nameAt(stages, last))) {
            last--;
        }
        return last;
    }

    private static String nameAt(List<Value> stages, int index) {
        return index < 0 ? "" : Objects.requireNonNull(Trees.operatorOf(stages.get(index)));
    }

    private static Value.Obj keysAt(List<Value> stages, int index) {
        return Trees.asObject(((Value.Obj) stages.get(index)).get("$sort"), "$sort");
    }
}

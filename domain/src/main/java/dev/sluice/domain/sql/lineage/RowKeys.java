package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.mask.BarePass;
import dev.sluice.domain.mask.KeyMask;
import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Masks, row by row, each value of a result whose key in that row names a secret. */
final class RowKeys {
    private final Masking masking;
    private final List<Column> columns;

    /** The positions of the keys that come from JSON. */
    private final Set<Integer> inJson = new HashSet<>();

    /** The position of each value's key. */
    private final Map<Integer, Integer> keys = new HashMap<>();

    RowKeys(Masking masking, List<ResultColumn> expected, List<Column> columns) {
        this.masking = masking;
        this.columns = columns;
        for (int value = 0; value < expected.size(); value++) {
            Provenance provenance = expected.get(value).provenance();
            for (int key = 0; provenance.isValue() && key < expected.size(); key++) {
                if (expected.get(key).provenance().isKeyOf(provenance)) {
                    int valueAt = position(expected, value);
                    int keyAt = position(expected, key);
                    if (valueAt >= 0 && keyAt >= 0) {
                        keys.put(valueAt, keyAt);
                        if (provenance.isInJson()) {
                            inJson.add(keyAt);
                        }
                    }
                }
            }
        }
    }

    /**
     * Refuses a result in which a value has no key to be masked by. One whose key is there but cannot be found, as in
     * {@code SELECT * FROM a JOIN b USING (id)} with a {@code name} on each side, is masked in every row. So that takes the look.
     */
    static void require(List<ResultColumn> outputs, KeyLooks looks) {
        for (ResultColumn value : outputs) {
            Origin origin = value.origin();
            if (origin == null || origin.advice() == null || origin.isRow()) {
                continue;
            }
            List<ResultColumn> keys = outputs.stream()
                    .filter(key -> key.provenance().isKeyOf(value.provenance()))
                    .toList();
            if (keys.isEmpty()
                    || (looks.assumesAny() && !(canBeFound(value, outputs) && canBeFound(keys.getFirst(), outputs)))) {
                throw origin.refusal("selected without its key");
            }
        }
    }

    private static boolean canBeFound(ResultColumn column, List<ResultColumn> outputs) {
        return outputs.indexOf(column) < ResultColumn.placedCount(outputs)
                || outputs.stream()
                                .filter(other -> other.name().equalsIgnoreCase(column.name()))
                                .count()
                        == 1;
    }

    /** Where an expected column arrived; -1 if that is in any doubt. */
    private int position(List<ResultColumn> expected, int index) {
        ResultColumn column = expected.get(index);
        if (index < ResultColumn.placedCount(expected)) {
            boolean replaced = column.kind() == ResultColumn.Kind.STORED
                    && !columns.get(index).name().equalsIgnoreCase(column.name());
            return replaced ? -1 : index;
        }
        int[] named = IntStream.range(0, columns.size())
                .filter(at -> columns.get(at).name().equalsIgnoreCase(column.name()))
                .toArray();
        return named.length == 1 && !column.hasDoubtfulName() ? named[0] : -1;
    }

    boolean decides(int position) {
        return keys.containsKey(position);
    }

    List<Value> apply(List<Value> cells, Consumer<String> masked) {
        if (keys.isEmpty()) {
            return cells;
        }
        List<Value> safe = new ArrayList<>(cells);
        keys.forEach((value, key) -> {
            boolean isResult = cells.get(key) instanceof Value.Text(String name)
                    && BarePass.holdsResult(name, cells.get(value), masking);
            if (!isResult && namesSecret(cells.get(key), inJson.contains(key))) {
                masked.accept(columns.get(value).name());
                safe.set(value, KeyMask.hide(cells.get(value)));
            }
        });
        return safe;
    }

    // A key of JSON may have spaces, and a path to one any number of steps.
    private boolean namesSecret(Value key, boolean ofJson) {
        return KeyValueShape.namesSecret(key, masking)
                || (ofJson && key instanceof Value.Text(String path) && JsonKeys.leadsToMasked(path, masking));
    }
}

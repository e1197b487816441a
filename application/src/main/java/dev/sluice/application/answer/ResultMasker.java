package dev.sluice.application.answer;

import dev.sluice.domain.mask.KeyMask;
import dev.sluice.domain.mask.MaskPlan;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.Pseudonyms;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Weight;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Masks one answer's values: first by the guard's plan, then by key and by look. */
final class ResultMasker {
    /** Key names come from the data, so there is no end to them. */
    private static final int MOST_NAMES = 20;

    private static final int LONGEST_NAME = 64;

    private final MaskPlan plan;
    private final Masking masking;
    private final KeyMask keys;
    private final Consumer<String> reporter = this::report;
    private final Set<String> names = new LinkedHashSet<>();
    private boolean[] maskedColumns = new boolean[0];
    private @Nullable String[] holders = new String[0];

    /** Each column's key for the plan. */
    private String[] positions = new String[0];

    private @Nullable Pseudonyms pseudonyms;
    private int size;

    ResultMasker(MaskPlan plan, Masking masking, Json json) {
        this.plan = plan;
        this.masking = masking;
        this.keys = new KeyMask(masking, plan.table(), json, reporter);
    }

    void show(Pseudonyms given) {
        pseudonyms = given;
    }

    void expect(List<Column> columns) {
        maskedColumns = new boolean[columns.size()];
        holders = new String[columns.size()];
        positions = new String[columns.size()];
        Set<Integer> masked = plan.maskedColumns(columns);
        for (int i = 0; i < maskedColumns.length; i++) {
            holders[i] = holder(columns.get(i).name());
            positions[i] = Integer.toString(i);
            maskedColumns[i] = masked.contains(i);
            if (maskedColumns[i]) {
                report(columns.get(i).name());
            }
        }
    }

    boolean expectsRows() {
        return maskedColumns.length > 0;
    }

    Value row(Value row) {
        List<Value> cells = plan.acrossRow(((Value.Arr) row).items(), reporter);
        List<Value> safe = new ArrayList<>(maskedColumns.length);
        for (Value cell : cells) {
            int column = safe.size();
            safe.add(
                    maskedColumns[column]
                            ? pseudonymized(positions[column], cell, KeyMask.hide(cell))
                            : keys.applyIn(holders[column], plan.apply(positions[column], cell, reporter)));
        }
        return new Value.Arr(safe);
    }

    Value value(String key, Value value) {
        Value planned = plan.apply(key, value, reporter);
        return pseudonymized(key, value, plan.masksAll(key) ? planned : keys.apply(planned));
    }

    Value pseudonymized(String key, Value stored, Value masked) {
        return pseudonyms == null ? masked : plan.pseudonymize(key, stored, masked, pseudonyms);
    }

    Value cell(Value.Field cell) {
        return keys.applyIn(holder(cell.name()), cell.value());
    }

    private @Nullable String holder(String column) {
        return masking.unmasks(plan.sources(), column) ? null : column;
    }

    Value byKey(Value value) {
        return keys.apply(value);
    }

    List<String> names() {
        return List.copyOf(names);
    }

    /** The characters that the names take in the answer. */
    int size() {
        return size;
    }

    void report(String name) {
        String shown = name.length() > LONGEST_NAME ? name.substring(0, LONGEST_NAME) + Value.CUT : name;
        if (names.size() < MOST_NAMES && names.add(shown)) {
            size += Weight.of(Value.of(shown)) + 1;
        }
    }
}

package dev.sluice.bootstrap.config;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Guard;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.guard.SavedQuery;
import dev.sluice.domain.guard.Tool;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * What a guard makes of a saved query before there are values for it.
 *
 * @param query with the tool that it runs as: a write tool if it writes
 */
record SavedQueryTrial(SavedQuery query, RequiredAccess needs) {
    /** A guard may check a string's form, as that of a date or a document's id. */
    private static final List<String> TEXTS = List.of("1", "2000-01-01T00:00:00Z", "000000000000000000000000");

    /** Every choice of those for six parameters. */
    private static final int MOST_TRIES = 729;

    /** @throws Refusal if no values get it past the guard */
    static SavedQueryTrial of(SavedQuery read, Guard guard, Json json) {
        long texts = read.params().stream()
                .filter(param -> param.type() == SavedQuery.Type.STRING)
                .count();
        Refusal first = null;
        for (int choice = 0; choice < Math.min(MOST_TRIES, Math.pow(TEXTS.size(), (double) texts)); choice++) {
            try {
                return with(samples(read, choice), read, guard, json);
            } catch (Refusal refusal) {
                first = Objects.requireNonNullElse(first, refusal);
            }
        }
        throw Objects.requireNonNull(first);
    }

    private static SavedQueryTrial with(List<Value> values, SavedQuery read, Guard guard, Json json) {
        SavedQuery write = read.runningAs(Tool.DB_WRITE.counterpartFor(read.connection()));
        try {
            RequiredAccess needs = needs(read, values, guard, json);
            if (!needs.writes() || needs.has(RequiredAccess.Flag.PLAN_ONLY)) {
                return new SavedQueryTrial(read, needs);
            }
        } catch (Refusal asRead) {
            // Only a write tool takes several statements.
            if (!needs(write, values, guard, json).writes()) {
                throw asRead;
            }
        }
        return new SavedQueryTrial(write, needs(write, values, guard, json));
    }

    private static RequiredAccess needs(SavedQuery query, List<Value> values, Guard guard, Json json) {
        return guard.judge(query.request(Request.of(query.tool(), null, null), values, json))
                .needs();
    }

    private static List<Value> samples(SavedQuery query, int choice) {
        List<Value> values = new ArrayList<>();
        int left = choice;
        for (SavedQuery.Param param : query.params()) {
            values.add(
                    switch (param.type()) {
                        case STRING -> Value.of(TEXTS.get(left % TEXTS.size()));
                        case INTEGER, NUMBER -> Value.of(1);
                        case BOOLEAN -> Value.of(true);
                    });
            left /= param.type() == SavedQuery.Type.STRING ? TEXTS.size() : 1;
        }
        return values;
    }
}

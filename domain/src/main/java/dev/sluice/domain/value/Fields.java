package dev.sluice.domain.value;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds an object, leaving out what does not apply. */
public final class Fields {
    private final List<Value.Field> fields = new ArrayList<>();

    public Fields() {}

    public Fields put(String name, @Nullable Value value) {
        if (value != null) {
            fields.add(new Value.Field(name, value));
        }
        return this;
    }

    public Fields put(String name, @Nullable String text) {
        return text == null ? this : put(name, Value.of(text));
    }

    public Fields put(String name, @Nullable Long number) {
        return number == null ? this : put(name, Value.of(number));
    }

    public Fields put(String name, long number) {
        return put(name, Value.of(number));
    }

    public Fields put(String name, boolean flag) {
        return put(name, Value.of(flag));
    }

    public Fields putUnlessEmpty(String name, Collection<String> texts) {
        return texts.isEmpty() ? this : put(name, Value.texts(texts));
    }

    public Value.Obj build() {
        return new Value.Obj(new ArrayList<>(fields));
    }
}

package dev.sluice.adapter.state.export;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** One JSON value a line, spelt as in an answer. A row is an object. */
final class JsonLines implements Encoding {
    private final JsonGenerator out;
    private @Nullable List<String> keys;

    JsonLines(BoundedOutput draft) {
        this.out = JacksonJson.generator(draft);
    }

    /** Readers keep only one of two equal keys, so the second {@code id} of a join becomes {@code id_2}. */
    @Override
    public void columns(List<Column> columns) {
        Set<String> taken = new HashSet<>(columns.stream().map(Column::name).toList());
        List<String> distinct = new ArrayList<>();
        for (Column column : columns) {
            String key = column.name();
            if (distinct.contains(key)) {
                int number = 2;
                while (!taken.add(key + "_" + number)) {
                    number++;
                }
                key += "_" + number;
            }
            distinct.add(key);
        }
        keys = distinct;
    }

    @Override
    public void add(Value item) {
        if (keys != null && item instanceof Value.Arr(List<Value> cells)) {
            out.writeStartObject();
            for (int i = 0; i < cells.size(); i++) {
                out.writeName(keys.get(i));
                JacksonJson.write(cells.get(i), out);
            }
            out.writeEndObject();
        } else {
            JacksonJson.write(item, out);
        }
        out.writeRaw('\n');
    }

    @Override
    public void flush() {
        out.flush();
    }

    @Override
    public void copy(InputStream draft, BoundedOutput file) throws IOException {
        draft.transferTo(file);
    }
}

package dev.sluice.adapter.mcp;

import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.Objects;
import tools.jackson.core.JsonGenerator;

/** An array's items as the JSON text that they will be sent as. Sending copies the text; only {@link #get} parses it. */
final class WrittenItems extends AbstractList<Value> implements Json.Items {

    private final Chars text;
    private final JsonGenerator json;

    /** Where each item starts, and the next one would. A comma follows each. */
    private int[] starts = new int[16];

    private int size;

    WrittenItems(int mostChars) {
        text = new Chars(mostChars);
        json = JacksonJson.generator(text);
    }

    @Override
    public int append(Value item) {
        JacksonJson.write(item, json);
        json.writeRaw(',').flush();
        if (++size == starts.length) {
            starts = Arrays.copyOf(starts, 2 * size);
        }
        starts[size] = text.length();
        return lengthOf(size - 1);
    }

    @Override
    public void undo() {
        text.shortenTo(starts[--size]);
    }

    @Override
    public Value.Arr finish() {
        json.close();
        return new Value.Arr(this);
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Value get(int index) {
        return new JacksonJson()
                .parse(new String(text.array(), starts[Objects.checkIndex(index, size)], lengthOf(index)));
    }

    void writeTo(JsonGenerator out) {
        out.writeStartArray()
                .writeRaw(text.array(), 0, Math.max(0, text.length() - 1))
                .writeEndArray();
    }

    private int lengthOf(int index) {
        return starts[index + 1] - starts[index] - 1;
    }
}

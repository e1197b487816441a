package dev.sluice.application.catalog;

import dev.sluice.application.port.Sink;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.value.JsonSize;
import dev.sluice.domain.value.Truncation;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One page of a schema answer, and the measures that keep its parts small enough to fit one. */
final class Page {
    /** Left free for the keys and notes that come after a measurement. */
    private static final int SLACK = 200;

    private final Sink sink;
    private final long offset;
    private final int cellChars;

    Page(Sink sink, long offset, Limits limits) {
        this.sink = sink;
        this.offset = offset;
        this.cellChars = Math.min(limits.maxCellChars(), limits.maxChars() / 16);
    }

    boolean isFirst() {
        return offset == 0;
    }

    int room() {
        return sink.room() - SLACK;
    }

    void put(Value.Obj values) {
        values.fields().forEach(field -> sink.put(field.name(), field.value()));
    }

    void note(String note) {
        sink.note(note);
    }

    /** Lists the items that belong on this page. Later ones are not computed. */
    void list(String key, Stream<Value> items) {
        sink.beginList(key);
        long[] seen = {0};
        var _ = items.allMatch(item -> seen[0]++ < offset || sink.add(item));
    }

    /** A comment, type or expression, cut to the size of a cell. */
    Value cell(@Nullable String text) {
        return text == null ? Value.NULL : Truncation.cut(Value.of(text), cellChars);
    }

    static String cut(String text, int chars) {
        return ((Value.Text) Truncation.cut(Value.of(text), chars)).text();
    }

    static Value number(@Nullable Long number) {
        return number == null ? Value.NULL : Value.of(number);
    }

    /** The cells as an array, less the nulls at its end. */
    static Value row(Value... cells) {
        int length = cells.length;
        while (length > 0 && cells[length - 1] instanceof Value.Null) {
            length--;
        }
        return new Value.Arr(List.of(cells).subList(0, length));
    }

    /** The length of the value's JSON, with a comma after it. */
    static int size(Value value) {
        return JsonSize.of(value) + 1;
    }
}

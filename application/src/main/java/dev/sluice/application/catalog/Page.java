package dev.sluice.application.catalog;

import dev.sluice.application.port.Sink;
import dev.sluice.domain.connection.Limits;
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
        return text == null ? Value.NULL : Value.of(cut(text, cellChars));
    }

    static String cut(String text, int chars) {
        if (text.length() <= chars) {
            return text;
        }
        int end = Math.max(1, chars - Value.CUT.length());
        return text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + Value.CUT;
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

    /** At least the length of the value's JSON, with a comma after it. */
    static int size(Value value) {
        return 1
                + switch (value) {
                    case Value.Null _, Value.Bool _ -> "false".length();
                    case Value.Num(String digits) -> digits.length();
                    case Value.JsonText(String json) -> size(json);
                    case Value.Text(String text) -> size(text);
                    case Value.Arr(List<Value> items) ->
                        2 + items.stream().mapToInt(Page::size).sum();
                    case Value.Obj(List<Value.Field> fields) ->
                        2
                                + fields.stream()
                                        .mapToInt(field -> size(field.name()) + 1 + size(field.value()))
                                        .sum();
                };
    }

    private static int size(String text) {
        return 2
                + text.chars()
                        .map(c -> c == '"' || c == '\\' || c == '\n' ? 2 : c < ' ' ? 6 : 1)
                        .sum();
    }
}

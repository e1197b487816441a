package dev.sluice.application.catalog;

import dev.sluice.application.port.out.Sink;
import dev.sluice.domain.connection.Limits;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.SecretText;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Truncation;
import dev.sluice.domain.value.Value;
import dev.sluice.domain.value.Weight;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One page of a schema answer, and the measures that keep its parts small enough to fit one. */
final class SchemaPage {
    /** Left free for the keys and notes that come after a measurement. */
    private static final int SLACK = 200;

    private final Sink sink;
    private final SecretText secrets;
    private final long offset;
    private final int cellChars;

    SchemaPage(Sink sink, long offset, Limits limits, Masking masking) {
        this.secrets = new SecretText(masking);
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
        sink.rereadAll(offset);
        sink.identifyBy(SchemaPage::identity);
        var _ = items.allMatch(sink::add);
    }

    /** An item's names, without the estimates and sizes that change from call to call. */
    private static Value identity(Value item) {
        return switch (item) {
            case Value.Arr(List<Value> row) ->
                new Value.Arr(List.of(new Value.Arr(row.subList(0, Math.min(2, row.size())))));
            case Value.Obj part
            when part.get("continued") != null ->
                new Value.Arr(List.of(part.map(field ->
                        field.value() instanceof Value.Arr rows ? rows.map(SchemaPage::identity) : field.value())));
            case Value.Obj table -> Objects.requireNonNullElse(table.get("name"), table);
            default -> item;
        };
    }

    /** A comment, type or expression, cut to the size of a cell. */
    Value cell(@Nullable String text) {
        return text == null ? Value.NULL : Truncation.cut(Value.of(withoutSecrets(text)), cellChars);
    }

    Value cell(Value tree) {
        return Truncation.cut(Trees.withTexts(tree, this::withoutSecrets), cellChars);
    }

    String withoutSecrets(String text) {
        String safe = secrets.mask(text);
        if (!safe.equals(text)) {
            note(SecretText.NOTE);
        }
        return safe;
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

    /** The value's weight, with a comma after it. */
    static int size(Value value) {
        return Weight.of(value) + 1;
    }
}

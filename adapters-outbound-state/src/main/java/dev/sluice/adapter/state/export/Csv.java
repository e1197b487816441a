package dev.sluice.adapter.state.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.json.JacksonJson;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** RFC 4180 with a header. Text is always quoted and a number never is, so NULL differs from an empty text. */
final class Csv implements Encoding {
    /** A spreadsheet has no more. */
    private static final int MOST_COLUMNS = 16_384;

    /** A spreadsheet runs a cell that starts with one of these, quoted or not. Some take the full-width forms too. */
    private static final String STARTS_FORMULA = "=+-@＝＋－＠";

    /** Extended JSON wraps these scalars in an object. */
    private static final Set<String> WRAPPERS =
            Set.of("$oid", "$date", "$numberLong", "$numberDecimal", "$numberDouble");

    private static final Json JSON = new JacksonJson();

    private final BoundedOutput draft;

    /** The columns of documents, each with its place, in the order in which they were first seen. */
    private final Map<String, Integer> fields = new LinkedHashMap<>();

    /** For each of those, how many records had been written without it. */
    private final List<Long> firstSeenAt = new ArrayList<>();

    private @Nullable List<Column> columns;
    private long records;
    private long defused;

    Csv(BoundedOutput draft) {
        this.draft = draft;
    }

    @Override
    public void columns(List<Column> given) {
        columns = given;
    }

    @Override
    public void add(Value item) {
        writeRecord(columns != null && item instanceof Value.Arr(List<Value> cells) ? cells : cellsOf(item), draft);
        records++;
    }

    private List<Value> cellsOf(Value item) {
        List<Value.Field> given = item instanceof Value.Obj(List<Value.Field> own) && wrapped(item) == null
                ? own
                : List.of(new Value.Field("value", item));
        if (given.isEmpty() && fields.isEmpty()) {
            given = List.of(new Value.Field("value", Value.NULL));
        }
        List<Value> cells = new ArrayList<>(Collections.nCopies(fields.size(), Value.NULL));
        for (Value.Field field : given) {
            Integer place = fields.putIfAbsent(field.name(), fields.size());
            if (place == null) {
                firstSeenAt.add(records);
                cells.add(field.value());
            } else {
                cells.set(place, field.value());
            }
        }
        if (fields.size() > MOST_COLUMNS) {
            throw Code.TOO_LARGE.refusal("The documents have more than " + MOST_COLUMNS
                    + " different fields, and each would be a column. Nothing was exported. Use jsonl.");
        }
        return cells;
    }

    private void writeRecord(List<Value> cells, BoundedOutput out) {
        for (int i = 0; i < cells.size(); i++) {
            if (i > 0) {
                out.write(',');
            }
            writeCell(cells.get(i), columns != null && columns.get(i).kind() == Column.Kind.NUMBER, out);
        }
        // Readers skip an empty line.
        if (columns != null && cells.size() == 1 && cells.getFirst() instanceof Value.Null) {
            writeText("", out);
        }
        out.write('\r');
        out.write('\n');
    }

    /** @param numeric whether text stands for a number, as a decimal's does */
    private void writeCell(Value cell, boolean numeric, BoundedOutput out) {
        switch (cell) {
            case Value.Text(String text) when numeric && isNumber(text) -> out.write(text.getBytes(UTF_8));
            case Value.Text(String text) -> writeText(text, out);
            case Value.Num(String digits) -> out.write(digits.getBytes(UTF_8));
            case Value.Null _ -> {}
            case Value.Bool(boolean flag) -> out.write(Boolean.toString(flag).getBytes(UTF_8));
            case Value.Obj _, Value.Arr _, Value.JsonText _ -> {
                Value.Field inner = wrapped(cell);
                if (inner == null) {
                    writeText(JSON.write(cell), out);
                } else {
                    writeCell(inner.value(), inner.name().startsWith("$number"), out);
                }
            }
        }
    }

    /** As {@code -12.50} and {@code 1E+3} are, and {@code -Infinity} and {@code -$5} are not. A pattern costs a tenth of an export. */
    private static boolean isNumber(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            boolean inExponent = i > 0 && (text.charAt(i - 1) == 'e' || text.charAt(i - 1) == 'E');
            boolean fits = switch (c) {
                case '-' -> i == 0 || inExponent;
                case '+' -> inExponent;
                case '.', 'e', 'E' -> i > 0 && isDigit(text.charAt(i - 1));
                default -> isDigit(c);
            };
            if (!fits) {
                return false;
            }
        }
        return !text.isEmpty() && isDigit(text.charAt(text.length() - 1));
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static Value.@Nullable Field wrapped(Value value) {
        return value instanceof Value.Obj(List<Value.Field> only)
                        && only.size() == 1
                        && WRAPPERS.contains(only.getFirst().name())
                ? only.getFirst()
                : null;
    }

    private void writeText(String text, BoundedOutput out) {
        out.write('"');
        if (wouldRun(text)) {
            out.write('\'');
            defused++;
        }
        out.write((text.indexOf('"') < 0 ? text : text.replace("\"", "\"\"")).getBytes(UTF_8));
        out.write('"');
    }

    /** Spreadsheets may trim a cell before they look at it. */
    private static boolean wouldRun(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (text.charAt(i) > ' ') {
                return STARTS_FORMULA.indexOf(text.charAt(i)) >= 0;
            }
        }
        return false;
    }

    @Override
    public void flush() {
        draft.flush();
    }

    /** The header comes last, since any document may bring a new field. */
    @Override
    public void copy(InputStream written, BoundedOutput file) throws IOException {
        List<String> names = columns == null
                ? List.copyOf(fields.keySet())
                : columns.stream().map(Column::name).toList();
        if (!names.isEmpty()) {
            writeRecord(names.stream().map(Value::of).toList(), file);
        }
        if (!fields.isEmpty()) {
            padEarlyRecords(written, file);
        }
        written.transferTo(file);
    }

    /** Gives each record an empty cell for each field that only later documents had. */
    private void padEarlyRecords(InputStream written, BoundedOutput file) throws IOException {
        byte[] block = new byte[1 << 16];
        boolean quoted = false;
        long record = 0;
        int known = 0;
        for (int length; record < firstSeenAt.getLast() && (length = written.read(block)) > 0; ) {
            for (int i = 0; i < length; i++) {
                quoted ^= block[i] == '"';
                if (block[i] == '\r' && !quoted) {
                    while (known < firstSeenAt.size() && firstSeenAt.get(known) <= record) {
                        known++;
                    }
                    file.write(",".repeat(fields.size() - known).getBytes(UTF_8));
                    record++;
                }
                file.write(block[i]);
            }
        }
    }

    @Override
    public List<String> notes() {
        return defused == 0
                ? List.of()
                : List.of("A ' was put before " + defused + (defused == 1 ? " text" : " texts")
                        + " that a spreadsheet would run as a formula. jsonl keeps each value as it is.");
    }
}

package dev.sluice.application.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.Access;
import dev.sluice.domain.guard.Columns;
import dev.sluice.domain.guard.RequiredAccess;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Fields;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the journal keeps encrypted of one write: a line of JSON, and then the store's images.
 *
 * @param schema the one that the write ran in, in which the names of {@code needs} resolve
 * @param needs what the write needed, which is what its undo needs
 */
@SuppressWarnings("ArrayRecordComponent") // Megabytes that are only passed on, and never compared.
record JournalContents(@Nullable String schema, RequiredAccess needs, byte[] images) {
    private static final int FORMAT = 1;

    byte[] encode(Json json) {
        Value head = new Fields()
                .put("v", FORMAT)
                .put("schema", schema)
                .put(
                        "needs",
                        new Value.Arr(needs.accesses().stream()
                                .map(JournalContents::encode)
                                .toList()))
                .put("flags", Value.texts(needs.flags().stream().map(Enum::name).toList()))
                .build();
        byte[] line = (json.write(head) + "\n").getBytes(UTF_8);
        byte[] whole = Arrays.copyOf(line, line.length + images.length);
        System.arraycopy(images, 0, whole, line.length, images.length);
        return whole;
    }

    static JournalContents decode(byte[] whole, Json json) {
        int end = 0;
        while (whole[end] != '\n') {
            end++;
        }
        Value.Obj head = (Value.Obj) json.parse(new String(whole, 0, end, UTF_8));
        if (!Value.of(FORMAT).equals(head.get("v"))) {
            throw Code.BAD_ARGUMENT.refusal("A newer Sluice made that write, so undo it with that one.");
        }
        RequiredAccess needs = RequiredAccess.of(
                items(head.get("needs")).map(JournalContents::access).toList());
        for (String flag : texts(head.get("flags"))) {
            needs = needs.with(RequiredAccess.Flag.valueOf(flag));
        }
        return new JournalContents(text(head.get("schema")), needs, Arrays.copyOfRange(whole, end + 1, whole.length));
    }

    private static Value encode(Access access) {
        TableName table = access.table();
        return new Fields()
                .put("permission", access.permission().name())
                .put("schema", table == null ? null : table.schema())
                .put("table", table == null ? null : table.name())
                .put(
                        "columns",
                        switch (access.columns()) {
                            case Columns.Named(Set<String> names) -> Value.texts(names);
                            case Columns.All _ -> Value.of(true);
                            case Columns.Unknown _ -> Value.NULL;
                        })
                .put("implied", access.implied())
                .build();
    }

    private static Access access(Value encoded) {
        Value.Obj fields = (Value.Obj) encoded;
        String table = text(fields.get("table"));
        return new Access(
                Permission.valueOf(Objects.requireNonNull(text(fields.get("permission")))),
                table == null ? null : new TableName(text(fields.get("schema")), table),
                switch (fields.get("columns")) {
                    case Value.Arr names -> new Columns.Named(Set.copyOf(texts(names)));
                    case Value.Bool _ -> new Columns.All();
                    case null, default -> new Columns.Unknown();
                },
                Value.of(true).equals(fields.get("implied")));
    }

    private static Stream<Value> items(@Nullable Value list) {
        return ((Value.Arr) Objects.requireNonNull(list)).items().stream();
    }

    private static List<String> texts(@Nullable Value list) {
        return items(list).flatMap(Value::strings).toList();
    }

    private static @Nullable String text(@Nullable Value value) {
        return value instanceof Value.Text(String text) ? text : null;
    }
}

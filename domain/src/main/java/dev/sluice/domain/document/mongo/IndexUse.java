package dev.sluice.domain.document.mongo;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.stream.Stream;

/**
 * A search whose reach depends on the collection's indexes.
 *
 * @param path the field that a shape is tested against; empty for the searches that name none
 */
public record IndexUse(TableName collection, Kind kind, String path) {
    public enum Kind {
        /** {@code $text} reads whatever the text index covers. */
        TEXT,
        /** {@code $geoNear} reads whatever a geospatial index covers. */
        NEAR,
        /** {@code $geoWithin} and {@code $geoIntersects} read a location if it is indexed as one, and else anything. */
        SHAPE
    }

    /** Refuses a masked field that an index names, and asks the walk to check what only the documents can show. */
    void check(Walk walk, List<Value.Obj> indexes) {
        switch (kind) {
            case TEXT -> keys(indexes, "weights").forEach(key -> searched(walk, FieldPath.of(key.name())));
            case NEAR -> locations(indexes).forEach(key -> walk.fields.requireOpenLocation(FieldPath.of(key)));
            case SHAPE -> {
                if (locations(indexes).noneMatch(path::equals)) {
                    walk.check(FieldPath.of(path), "tested against a shape");
                }
            }
        }
    }

    private static void searched(Walk walk, FieldPath key) {
        String use = "searched through a text index";
        if (key.last().equals("$**")) {
            walk.check(key.parent(), use);
        } else {
            walk.fields.requireOpen(key, use);
        }
    }

    private static Stream<String> locations(List<Value.Obj> indexes) {
        return keys(indexes, "key")
                .filter(key -> key.value() instanceof Value.Text(String form) && form.startsWith("2d"))
                .map(Value.Field::name);
    }

    private static Stream<Value.Field> keys(List<Value.Obj> indexes, String part) {
        return indexes.stream()
                .flatMap(index -> index.get(part) instanceof Value.Obj keys ? keys.fields().stream() : Stream.empty());
    }
}

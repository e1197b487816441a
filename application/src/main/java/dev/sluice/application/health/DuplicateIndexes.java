package dev.sluice.application.health;

import dev.sluice.application.port.out.Check;
import dev.sluice.domain.guard.Topic;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Finds the indexes whose work another index of the same table does. */
public final class DuplicateIndexes {
    private DuplicateIndexes() {}

    /** What would be lost with an index, beyond speed. */
    public enum Duty {
        NONE,
        UNIQUE,
        /** It is part of a constraint, and cannot be dropped alone. */
        CONSTRAINT
    }

    /**
     * One index.
     *
     * @param key each part with whatever sets it apart, such as its order and collation
     * @param kind all else that two indexes must share, such as the method and a predicate
     * @param servesPrefixes whether it can be searched by the first parts of its key, as a B-tree can
     * @param drop the statement that removes it
     */
    public record Shape(
            TableName table,
            String name,
            List<String> key,
            String kind,
            boolean servesPrefixes,
            Duty duty,
            String drop) {
        private boolean isCoveredBy(Shape other) {
            if (duty == Duty.CONSTRAINT || !kind.equals(other.kind) || key.size() > other.key.size()) {
                return false;
            }
            if (key.equals(other.key)) {
                return duty == other.duty ? other.name.compareTo(name) < 0 : other.duty.compareTo(duty) > 0;
            }
            return duty == Duty.NONE && other.servesPrefixes && key.equals(other.key.subList(0, key.size()));
        }
    }

    public static Check check(Supplier<List<Shape>> indexes) {
        return entry().measures(() -> among(indexes.get()));
    }

    /** For an engine that has more to say of the check, such as what it needs. */
    public static Check.Builder entry() {
        return Check.of("duplicate_index", Topic.INDEXES)
                .always(Check.Severity.NOTICE)
                .why("Another index serves the same searches, and every write pays for both.");
    }

    public static List<Value.Obj> among(List<Shape> indexes) {
        Map<TableName, List<Shape>> byTable = indexes.stream().collect(Collectors.groupingBy(Shape::table));
        return indexes.stream()
                .flatMap(index -> Objects.requireNonNull(byTable.get(index.table())).stream()
                        .filter(index::isCoveredBy)
                        .limit(1)
                        .map(other -> Check.about(index.table())
                                .put("index", index.name())
                                .put("covered_by", other.name())
                                .put(Check.FIX, index.drop())
                                .build()))
                .toList();
    }
}

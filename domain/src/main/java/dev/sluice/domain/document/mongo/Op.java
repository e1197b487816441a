package dev.sluice.domain.document.mongo;

import dev.sluice.domain.connection.Permission;
import dev.sluice.domain.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The values of a query's {@code op}, each with the keys that it takes. */
public enum Op {
    FIND(
            List.of(),
            "filter",
            "projection",
            "sort",
            "skip",
            "limit",
            "collation",
            "hint",
            "allowDiskUse",
            "maxTimeMS",
            "verbosity"),
    AGGREGATE(List.of("pipeline"), "collation", "allowDiskUse", "maxTimeMS", "verbosity"),
    COUNT(List.of(), "filter", "collation", "maxTimeMS", "verbosity"),
    DISTINCT(List.of("field"), "filter", "collation", "maxTimeMS", "verbosity"),
    INSERT(List.of("documents")),
    UPDATE(List.of("filter", "update"), "many", "upsert", "arrayFilters"),
    DELETE(List.of("filter"), "many"),
    CREATE_INDEX(List.of("keys"), "name", "unique", "sparse", "partialFilterExpression", "expireAfterSeconds"),
    DROP_INDEX(List.of("name")),
    CREATE_COLLECTION(List.of()),
    DROP_COLLECTION(List.of()),
    KILL_OP(List.of("id"));

    @SuppressWarnings("ImmutableEnumChecker") // Made by List.of.
    private final List<String> required;

    @SuppressWarnings("ImmutableEnumChecker") // Made by Stream.toList.
    private final List<String> keys;

    Op(List<String> required, String... optional) {
        this.required = required;
        this.keys = Stream.of(List.of("op"), required, List.of(optional))
                .flatMap(List::stream)
                .toList();
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    List<String> required() {
        return required;
    }

    List<String> keys() {
        return keys;
    }

    /** What the operation always needs. An upsert, an expiring index and an output stage need more. */
    Set<Permission> permissions() {
        return switch (this) {
            case FIND, AGGREGATE, COUNT, DISTINCT -> Set.of(Permission.READ);
            case INSERT -> Set.of(Permission.INSERT);
            case UPDATE -> Set.of(Permission.UPDATE);
            case DELETE -> Set.of(Permission.DELETE);
            case CREATE_INDEX, DROP_INDEX, CREATE_COLLECTION -> Set.of(Permission.DDL);
            case DROP_COLLECTION -> Set.of(Permission.DDL, Permission.DELETE);
            case KILL_OP -> Set.of(Permission.MAINTAIN);
        };
    }

    static Optional<Op> labelled(@Nullable Value label) {
        return Stream.of(values())
                .filter(op -> Value.of(op.label()).equals(label))
                .findFirst();
    }
}

package dev.sluice.domain.document.mongo;

import dev.sluice.domain.name.Column;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.Set;

/** Tells Extended JSON's wrapped scalars from documents. The guard and the store must agree on this, so both ask here. */
public final class ExtendedJson {
    /** What {@code new Date()} is read as. A guard has no clock, so the store puts in the time when it runs the operation. */
    public static final Value NOW = Trees.object("$date", Value.of("now"));

    private static final Set<String> NUMBERS = Set.of("$numberInt", "$numberLong", "$numberDouble", "$numberDecimal");

    private static final Set<String> OTHERS = Set.of(
            "$date",
            "$oid",
            "$binary",
            "$uuid",
            "$timestamp",
            "$regularExpression",
            "$minKey",
            "$maxKey",
            "$symbol",
            "$undefined",
            "$code",
            "$dbPointer");

    private ExtendedJson() {}

    public static boolean isScalar(Value.Obj object) {
        if (object.fields().isEmpty()) {
            return false;
        }
        String first = object.fields().getFirst().name();
        return NUMBERS.contains(first) || OTHERS.contains(first);
    }

    public static Column.Kind kindOf(Value value) {
        return switch (value) {
            case Value.Bool _ -> Column.Kind.BOOLEAN;
            case Value.Num _ -> Column.Kind.NUMBER;
            case Value.Obj object
            when isScalar(object) -> {
                String wrapper = object.fields().getFirst().name();
                yield NUMBERS.contains(wrapper)
                        ? Column.Kind.NUMBER
                        : wrapper.equals("$date") ? Column.Kind.TEMPORAL : Column.Kind.OTHER;
            }
            case Value.Null _, Value.Text _, Value.JsonText _, Value.Arr _, Value.Obj _ -> Column.Kind.OTHER;
        };
    }

    /** The kind of a BSON type, named as {@code $type} names it. */
    public static Column.Kind kindOfType(String type) {
        return switch (type) {
            case "bool" -> Column.Kind.BOOLEAN;
            case "date" -> Column.Kind.TEMPORAL;
            case "int", "long", "double", "decimal" -> Column.Kind.NUMBER;
            default -> Column.Kind.OTHER;
        };
    }
}

package dev.sluice.domain.document.mongo;

import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.value.Value;
import java.util.Set;
import java.util.regex.Pattern;

/** A query as the audit trail keeps it: its operators and the names of its fields and collections, and no value. */
final class AuditOutline {
    private static final Value HIDDEN = Value.of("?");
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$?[A-Za-z_][\\w.]{0,100}");
    private static final Set<String> NAMING_STAGES = Set.of("$lookup", "$graphLookup", "$unionWith", "$out", "$merge");

    private static final Set<String> NAMES = Set.of(
            "from", "into", "db", "coll", "as", "localField", "foreignField", "connectFromField", "connectToField");

    private AuditOutline() {}

    static Value of(MongoQuery query, Masking masking) {
        return MongoTrees.mapFields(query.body(), (key, value) -> switch (key) {
            case "op", "id", "verbosity", "field", "name", "keys", "many", "upsert", "limit", "skip" -> value;
            case "documents" -> HIDDEN;
            default -> hide(value, key.equals("pipeline"), masking);
        });
    }

    /** {@code inExpression}: whether a string that starts with a dollar sign is a field's name. */
    private static Value hide(Value value, boolean inExpression, Masking masking) {
        return switch (value) {
            case Value.Text(String text)
            when inExpression && REFERENCE.matcher(text).matches() -> value;
            case Value.Arr array -> MongoTrees.mapItems(array.items(), item -> hide(item, inExpression, masking));
            case Value.Obj object
            when !ExtendedJson.isScalar(object) ->
                MongoTrees.mapFields(object, (key, inner) -> {
                    if (inExpression && NAMING_STAGES.contains(key)) {
                        return names(inner, masking);
                    }
                    boolean literal = Set.of("$match", "$literal", "query", "restrictSearchWithMatch")
                            .contains(key);
                    return masking.mayMask(key) && MongoTrees.operatorOf(inner) == null
                            ? HIDDEN
                            : hide(inner, key.equals("$expr") || (inExpression && !literal), masking);
                });
            case Value.Obj _, Value.Text _, Value.Null _, Value.Bool _, Value.Num _, Value.JsonText _ -> HIDDEN;
        };
    }

    private static Value names(Value stage, Masking masking) {
        if (stage instanceof Value.Obj options) {
            return MongoTrees.mapFields(
                    options,
                    (key, value) -> NAMES.contains(key)
                            ? names(value, masking)
                            : hide(value, !key.equals("restrictSearchWithMatch"), masking));
        }
        return stage instanceof Value.Text ? stage : HIDDEN;
    }
}

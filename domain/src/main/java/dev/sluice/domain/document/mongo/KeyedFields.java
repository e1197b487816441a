package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.mask.KeysUnknown;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.StoredKeys;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a value with its key, in documents such as {@code {key: "smtp_password", value: …}}, which are masked by that key
 * when shown. It goes by the names in a query, since a pipeline can move a subdocument anywhere.
 */
final class KeyedFields {
    private static final Set<String> NEW_DOCUMENTS = Set.of("document", "documents", "replacement");
    private static final Set<String> ASSIGN = Set.of("$set", "$addFields", "$setOnInsert", "$mergeObjects");
    private static final Set<String> READ_OTHERS = Set.of("$lookup", "$graphLookup", "$unionWith");
    private static final Set<String> REROOT = Set.of("$replaceRoot", "$replaceWith", "$mergeObjects", "$group");

    private final Masking masking;
    private final MongoQuery query;
    private final Set<String> words;
    private final List<Use> uses = new ArrayList<>();

    /**
     * A place where a value is read, or a key is changed.
     *
     * @param paths a pattern for the stored fields that it may mean
     * @param harmlessWith whether it is so, given the path of the key and the stored keys
     */
    private record Use(String name, String paths, BiPredicate<String, StoredKeys> harmlessWith) {}

    KeyedFields(Masking masking, MongoQuery query) {
        this.masking = masking;
        this.query = query;
        this.words = Set.copyOf(Value.strings(query.body()).toList());
        for (Value.Field part : query.body().fields()) {
            if (part.name().equals("projection")) {
                projection(part.value());
            } else if (part.name().equals("update") && part.value() instanceof Value.Obj operators) {
                operators.fields().forEach(this::update);
            } else if (!NEW_DOCUMENTS.contains(part.name())) {
                read(part.value(), (_, _) -> false);
            }
        }
    }

    /** Refuses the query if it would part a secret from its key in one of the collections. */
    void check(Collection<TableName> collections, CatalogFacts facts) {
        for (Use use : uses) {
            for (TableName collection : collections) {
                if (!masking.unmasks(List.of(collection), use.name())) {
                    check(use, new KeyLook(collection, use.paths(), KeyLook.Kind.SIBLINGS), facts);
                }
            }
        }
    }

    private void check(Use use, KeyLook look, CatalogFacts facts) {
        StoredKeys found = facts.looked().get(look);
        if (found == null) {
            throw new KeysUnknown(
                    List.of(look), refusal(use, look, StoredKeys.UNREAD).getMessage());
        }
        // Where the look did not get as far as the key's name, any that it could have will do.
        boolean harmless = found.holders().isEmpty()
                ? found.complete()
                        || KeyValueShape.keyNames(use.name()).stream().anyMatch(key -> isFixed(key, found))
                : found.holders().stream()
                        .allMatch(
                                key -> isFixed(key, found) || use.harmlessWith().test(key, found));
        if (!harmless) {
            throw refusal(use, look, found);
        }
    }

    private static Refusal refusal(Use use, KeyLook look, StoredKeys found) {
        return Masking.refusal(
                look.table(),
                use.name(),
                "used or changed apart from the key or value beside it",
                look.table().name() + " " + found.reason() + ". Show each value with its key, and only secrets show as"
                        + " ***. Or fix the key by equality, in the first filter or in $elemMatch.");
    }

    /** Whether every document that the query reads has passed an equality on this top-level key. */
    private boolean isFixed(String key, StoredKeys found) {
        Value filter = query.op() == Op.AGGREGATE
                ? Trees.at(query.list("pipeline").stream().findFirst().orElse(null), "$match")
                : query.body().get("filter");
        return !key.contains(".") && READ_OTHERS.stream().noneMatch(words::contains) && fixes(filter, key, found);
    }

    private boolean fixes(@Nullable Value filter, String key, StoredKeys found) {
        Value test = Trees.at(filter, key);
        Value wanted = test instanceof Value.Obj ? Trees.at(test, Trees.at(test, "$in") == null ? "$eq" : "$in") : test;
        List<Value> keys = Trees.items(wanted);
        return (!keys.isEmpty()
                        && keys.stream()
                                .allMatch(each -> each instanceof Value.Text(String text)
                                        && (KeyValueShape.isSurelyOpen(text, masking)
                                                || found.rulesOut(text, masking))))
                || Trees.items(filter, "$and").stream().anyMatch(part -> fixes(part, key, found));
    }

    private void read(Value value, BiPredicate<String, StoredKeys> harmlessWith) {
        if (value instanceof Value.Text(String text)) {
            readPath(text, harmlessWith);
        } else if (value instanceof Value.Arr array) {
            array.items().forEach(item -> read(item, harmlessWith));
        }
        for (Value.Field field : Trees.fields(value)) {
            Value inner = field.value();
            switch (field.name()) {
                case "$project" -> projection(inner);
                case "$unset" -> Trees.texts(inner).forEach(this::changeKey);
                case "$elemMatch" -> read(inner, fixedBy(inner));
                case "$objectToArray", "$setField", "$unsetField" -> uses.add(new Use("value", "*", (_, _) -> false));
                default -> {
                    if (ASSIGN.contains(field.name())) {
                        Trees.items(inner).forEach(fields -> assigned("", fields));
                    }
                    readPath(field.name(), harmlessWith);
                    read(inner, harmlessWith);
                    // Its fields are read above. Here their whole paths are known, which tell where to look.
                    for (Value element : Trees.items(inner, "$elemMatch")) {
                        Trees.fields(element).stream()
                                .filter(part -> KeyValueShape.namesValue(part.name()))
                                .forEach(part -> readPath(field.name() + "." + part.name(), fixedBy(element)));
                    }
                }
            }
        }
    }

    private BiPredicate<String, StoredKeys> fixedBy(Value element) {
        return (key, found) -> fixes(element, FieldPath.of(key).last(), found);
    }

    private void readPath(String path, BiPredicate<String, StoredKeys> harmlessWith) {
        List<String> steps = List.of(path.replace("$", "").split("\\.", -1));
        for (int at = 0; at < steps.size(); at++) {
            String step = steps.get(at);
            if (step.indexOf(' ') < 0 && !KeyValueShape.keyNames(step).isEmpty()) {
                uses.add(new Use(step, "*" + String.join(".", steps.subList(0, at + 1)), harmlessWith));
            }
        }
    }

    private void projection(Value projection) {
        List<String> shown = new ArrayList<>();
        projected("", projection, shown);
        shown.forEach(path -> readPath(path, (key, _) -> shown.contains(key)));
    }

    private void projected(String prefix, Value projection, List<String> shown) {
        for (Value.Field field : Trees.fields(projection)) {
            String path = prefix + field.name();
            String flag = field.value() instanceof Value.Text ? null : Trees.text(field.value());
            if (field.value() instanceof Value.Obj inner && MongoTrees.operatorOf(inner) == null) {
                projected(path + ".", inner, shown);
            } else if ("1".equals(flag) || "true".equals(flag)) {
                shown.add(path);
            } else {
                // A key that is left out or computed no longer marks its value.
                if (flag != null) {
                    changeKey(path);
                }
                if (!"0".equals(flag) && !"false".equals(flag)) {
                    readPath(path, (_, _) -> false);
                    read(field.value(), (_, _) -> false);
                }
            }
        }
    }

    private void update(Value.Field operator) {
        switch (operator.name()) {
            case "$rename" -> {
                assigned("", operator.value());
                read(operator.value(), (_, _) -> false);
            }
            case "$set", "$unset", "$currentDate" -> assigned("", operator.value());
            case "$setOnInsert", "$push" -> {}
            default -> read(operator.value(), (_, _) -> false);
        }
    }

    private void assigned(String prefix, Value fields) {
        for (Value.Field field : Trees.fields(fields)) {
            changeKey(prefix + field.name());
            assigned(prefix + field.name() + ".", field.value());
        }
    }

    private void changeKey(String written) {
        FieldPath path = FieldPath.of(written).withoutPositions();
        if (!path.isRoot() && KeyValueShape.mayNameKey(path.last())) {
            boolean moved = REROOT.stream().anyMatch(words::contains);
            uses.add(new Use(path.last(), moved ? "*" + path.last() : path.toString(), (_, _) -> false));
        }
    }
}

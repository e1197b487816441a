package dev.sluice.domain.document.mongo;

import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where the values at each path of a pipeline's documents are stored. Only those get pseudonyms: after
 * {@code {"$set":{"email":"ann@example.com"}}}, the field holds a guess. A stage that is not followed leaves nothing known.
 *
 * @param places for some paths, where all that lies under them is stored; empty if it was computed. The longest counts.
 */
record StoredPlaces(Map<FieldPath, Optional<Place>> places) {
    static final StoredPlaces NONE = new StoredPlaces(Map.of());

    /** These only choose and order documents. */
    static final Set<String> SELECTING = Set.of("$match", "$sort", "$limit", "$skip", "$sample");

    /** Each step copies them all, and a projection may have a hundred thousand. */
    private static final int MOST_PLACES = 200;

    private static final FieldPath ID = FieldPath.of("_id");

    record Place(TableName collection, FieldPath path) {}

    static StoredPlaces of(TableName collection) {
        return NONE.with(FieldPath.ROOT, Optional.of(new Place(collection, FieldPath.ROOT)));
    }

    /** Empty if the value, or any part of it, may have been computed. */
    Optional<Place> find(FieldPath path) {
        // A position leads to the same values as the path without it, which may have been set.
        if (!path.equals(path.withoutPositions())
                || places.keySet().stream().anyMatch(other -> !other.equals(path) && isWithin(other, path))) {
            return Optional.empty();
        }
        for (int length = path.steps().size(); length >= 0; length--) {
            Optional<Place> start = places.get(path.first(length));
            if (start != null) {
                List<String> rest = path.steps().subList(length, path.steps().size());
                return start.map(place -> new Place(
                        place.collection(),
                        new FieldPath(Stream.concat(place.path().steps().stream(), rest.stream())
                                .toList())));
            }
        }
        return Optional.empty();
    }

    /** For a stage that has passed the guard. */
    StoredPlaces after(String stage, Value body) {
        if (places.isEmpty() || SELECTING.contains(stage) || stage.equals("$unset")) {
            return this;
        }
        return switch (stage) {
            case "$project" -> assigning(FieldPath.ROOT, body, this, true);
            case "$set", "$addFields" -> assigning(FieldPath.ROOT, body, this, false);
            case "$group" -> NONE.assigning(FieldPath.ROOT, body, this, false);
            case "$sortByCount" -> NONE.with(ID, copied(body));
            case "$unwind" ->
                body instanceof Value.Obj options && options.get("includeArrayIndex") instanceof Value.Text(String name)
                        ? with(FieldPath.of(name), Optional.empty())
                        : this;
            case "$lookup" -> lookingUp((Value.Obj) body);
            default -> NONE;
        };
    }

    /** @param selects whether a number or a boolean keeps or drops a field, rather than being its new value */
    private StoredPlaces assigning(FieldPath parent, Value fields, StoredPlaces input, boolean selects) {
        StoredPlaces result = this;
        for (Value.Field field : MongoTrees.asObject(fields, "A projection").fields()) {
            FieldPath path = parent.resolve(field.name());
            Value value = field.value();
            if (value instanceof Value.Obj object
                    && !object.fields().isEmpty()
                    && MongoTrees.operatorOf(object) == null
                    && !ExtendedJson.isScalar(object)) {
                result = result.assigning(path, object, input, selects);
            } else if (!(selects && (value instanceof Value.Num || value instanceof Value.Bool))) {
                result = result.with(path, input.copied(value));
            }
        }
        return result;
    }

    /** Where the values come from that an expression or accumulator only passes on. */
    private Optional<Place> copied(@Nullable Value expression) {
        if (expression instanceof Value.Obj(List<Value.Field> call)
                && call.size() == 1
                && Set.of("$first", "$last", "$push").contains(call.getFirst().name())) {
            return copied(call.getFirst().value());
        }
        return Expressions.plainField(expression).flatMap(this::find);
    }

    private StoredPlaces lookingUp(Value.Obj lookup) {
        FieldPath as = FieldPath.of(MongoTrees.asText(lookup.get("as"), "as"));
        StoredPlaces found = lookup.get("from") == null ? NONE : of(Namespaces.of(lookup.get("from"), "from"));
        for (Value stage :
                lookup.get("pipeline") instanceof Value.Arr(List<Value> stages) ? stages : List.<Value>of()) {
            Value.Field only = ((Value.Obj) stage).fields().getFirst();
            found = found.after(only.name(), only.value());
        }
        Map<FieldPath, Optional<Place>> all = new HashMap<>(with(as, Optional.empty()).places);
        found.places.forEach((path, place) -> all.put(as.resolve(path.toString()), place));
        return new StoredPlaces(all);
    }

    private StoredPlaces with(FieldPath path, Optional<Place> place) {
        Map<FieldPath, Optional<Place>> all = new HashMap<>(places);
        all.keySet().removeIf(other -> isWithin(other, path));
        all.put(path, place);
        return all.size() > MOST_PLACES ? NONE : new StoredPlaces(all);
    }

    private static boolean isWithin(FieldPath inner, FieldPath outer) {
        int length = outer.steps().size();
        return inner.steps().size() >= length && inner.first(length).equals(outer);
    }
}

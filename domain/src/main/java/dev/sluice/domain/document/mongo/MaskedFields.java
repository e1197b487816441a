package dev.sluice.domain.document.mongo;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.CredentialTables;
import dev.sluice.domain.mask.Lookup;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.PersonalNames;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Which fields are masked, at one point of an operation.
 *
 * <p>While documents keep their stored shape, the connection's entries apply as written. Once a value has moved or
 * another collection has joined, a path no longer says where a value came from. From then on every {@code mask} entry of
 * every collection involved holds at any depth, and an {@code unmask} entry holds only if it would in all of them.
 */
final class MaskedFields {
    private static final String INSTEAD =
            "Test it with $exists, leave it out, or carry its document whole to see it as " + Value.MASK
                    + ". Of a subdocument that holds it, use the other fields by name.";

    private static final String INSTEAD_OF_PSEUDONYM =
            "It is pseudonymized: a read with no collation can show it, list it"
                    + " with distinct, $group by it, and $lookup another such field, as it is stored. To follow one person, filter on _id.";

    private final Masking configured;
    private final TableName home;
    private final Set<TableName> collections = new LinkedHashSet<>();
    /** The names that a {@code $group} has put pseudonymized values under. */
    private final Set<String> groupKeys = new LinkedHashSet<>();

    private Masking current;
    private boolean moved;

    MaskedFields(Masking masking, TableName home) {
        this.configured = masking;
        this.current = masking;
        this.home = home;
        collections.add(home);
    }

    boolean isOff() {
        return configured.isOff();
    }

    TableName home() {
        return home;
    }

    boolean hasMoved() {
        return moved;
    }

    /** Notes that a value may now be somewhere other than where it is stored. */
    void move() {
        if (!moved) {
            moved = true;
            widen();
        }
    }

    void join(TableName collection) {
        if (collections.add(
                collection.schema() == null ? new TableName(home.schema(), collection.name()) : collection)) {
            moved = false;
        }
        move();
    }

    /** Masks a group's key from here on, since it holds the values of a pseudonymized field. */
    void maskGroupKey(FieldPath key, FieldPath from) {
        groupKeys.add(key.last());
        moved = true;
        widen();
        if (!masks(key)) {
            throw refusal(from, "grouped under a name that unmask opens");
        }
    }

    boolean masksGroupKey() {
        return !groupKeys.isEmpty();
    }

    /** Once values have moved, a path no longer says which field it is. */
    Lookup lookup(FieldPath path) {
        return moved
                ? Lookup.NONE
                : configured.lookup(home, List.of(), path.withoutPositions().toString(), Column.Kind.TEXT);
    }

    /** The masking that the result needs beyond the connection's own, if any. */
    Optional<Masking> widened() {
        return current.equals(configured) ? Optional.empty() : Optional.of(current);
    }

    /** Whether the path's last step is masked when it holds a value of this kind. */
    boolean masks(FieldPath path, Column.Kind kind) {
        return masksAsWritten(path, kind) || masksAsWritten(path.withoutPositions(), kind);
    }

    boolean masks(FieldPath path) {
        return masks(path, Column.Kind.OTHER);
    }

    /** Whether an entry names a field below this one by its path, so that moving this one would uncover it. */
    boolean isNamedParent(FieldPath path) {
        FieldPath named = path.withoutPositions();
        if (named.isRoot() || isOff()) {
            return false;
        }
        for (Glob entry : configured.mask()) {
            List<String> steps = FieldPath.of(withinCollections(entry, false).orElse(entry.pattern()))
                    .steps();
            if (Glob.anyMatches(Glob.all(steps.subList(0, Math.max(0, steps.size() - 1))), named.last())) {
                return true;
            }
        }
        return false;
    }

    /** Refuses a path that leads through a masked field: what is inside one is its value. */
    void requireOpenAbove(FieldPath path, String use) {
        for (int length = 1; length < path.steps().size(); length++) {
            if (masks(path.first(length))) {
                throw refusal(path.first(length), use);
            }
        }
    }

    void requireOpen(FieldPath path, String use) {
        requireOpenAbove(path, use);
        if (masks(path)) {
            throw refusal(path, use);
        }
    }

    /** For a field that the server will use whole, in a place where no check can be put. */
    void requireOpenThroughout(FieldPath path, String use) {
        requireOpen(path, use);
        if (isNamedParent(path)) {
            throw refusal(path.child("*"), use);
        }
    }

    void requireOpenLocation(FieldPath path) {
        String use = "used as a location";
        requireOpenThroughout(path, use);
        requireOpen(path.child("coordinates"), use);
    }

    /** Refuses a value that is, or holds, something that would be masked at this path. */
    void requireOpenValue(FieldPath path, Value value, String use) {
        if (value instanceof Value.Null || isOff()) {
            return;
        }
        if (masks(path, ExtendedJson.kindOf(value))) {
            throw refusal(path, use);
        }
        if (value instanceof Value.Arr array) {
            for (Value item : array.items()) {
                if (item instanceof Value.Arr || item instanceof Value.Obj) {
                    requireOpenValue(path, item, use);
                }
            }
        } else if (value instanceof Value.Obj object && !ExtendedJson.isScalar(object)) {
            object.fields().forEach(field -> requireOpenValue(path.child(field.name()), field.value(), use));
        }
    }

    Refusal refusal(FieldPath path, String use) {
        // An entry with a path or a collection would stop holding once values have moved.
        return collections.size() > 1 || (moved && path.steps().size() > 1 && masks(FieldPath.ROOT.child(path.last())))
                ? Masking.refusal(null, path.last(), use, instead(path))
                : Masking.refusal(home, path.withoutPositions().toString(), use, instead(path));
    }

    private String instead(FieldPath path) {
        boolean pseudonym = groupKeys.contains(path.last())
                || PseudonymFields.of(configured, home).has(path);
        return (pseudonym ? INSTEAD_OF_PSEUDONYM : INSTEAD) + lookup(path).advice();
    }

    private boolean masksAsWritten(FieldPath path, Column.Kind kind) {
        return !path.isRoot() && !isOff() && current.masksKey(home, path.toString(), new Column(path.last(), kind));
    }

    private void widen() {
        if (isOff()) {
            return;
        }
        List<String> mask = new ArrayList<>();
        for (Glob entry : configured.mask()) {
            mask.addAll(List.of(entry.pattern(), "*." + entry.pattern()));
            for (String field : withinCollections(entry, false).stream().toList()) {
                // Alone, a plain name would match by segment, which the entry does not.
                mask.addAll(field.contains(".") ? List.of(field, "*." + field) : List.of("*." + field));
            }
        }
        for (TableName collection : collections) {
            Stream.concat(
                            CredentialTables.holdsKeys(collection)
                                    ? CredentialTables.KEY_COLUMNS.stream()
                                    : Stream.of(),
                            configured.coversPeopleIn(collection) ? PersonalNames.OF_PEOPLE.stream() : Stream.of())
                    .filter(field -> configured.masks(collection, new Column(field, Column.Kind.OTHER)))
                    .forEach(field -> mask.add("*." + field));
        }
        groupKeys.forEach(name -> mask.add("*." + name));
        List<String> unmask = configured.unmask().stream()
                .flatMap(entry -> Stream.concat(Stream.of(entry.pattern()), withinCollections(entry, true).stream()))
                .filter(pattern -> !pattern.contains("."))
                .toList();
        current = new Masking(Glob.all(mask), Glob.all(unmask));
    }

    /** What is left of an entry after a prefix that names one, or every one, of the collections. */
    private Optional<String> withinCollections(Glob entry, boolean every) {
        String pattern = entry.pattern();
        for (int dot = pattern.indexOf('.'); dot >= 0; dot = pattern.indexOf('.', dot + 1)) {
            Glob prefix = new Glob(pattern.substring(0, dot));
            Predicate<TableName> named = table -> prefix.matches(table.name()) || prefix.matches(table.toString());
            if (every
                    ? collections.stream().allMatch(named)
                    : collections.stream().anyMatch(named)) {
                // A star would go on to match every longer prefix, and so swallow the names of parent fields.
                return Optional.of(pattern.substring(dot + 1));
            }
        }
        return Optional.empty();
    }
}

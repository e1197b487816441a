package dev.sluice.application.catalog;

import dev.sluice.application.port.out.SchemaObject;
import dev.sluice.application.port.out.TableDetail;
import dev.sluice.application.port.out.TableDetail.Clause;
import dev.sluice.application.port.out.TableDetail.ColumnDetail;
import dev.sluice.domain.value.Trees;
import dev.sluice.domain.value.Truncation;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Tells how two versions of a table, routine or type differ. */
final class Differences {
    /** Longer texts are shown from just before where they part. */
    private static final int SHORT_TEXT = 240;

    private static final int CONTEXT = 60;
    private static final Pattern LITERAL_OR_SPACE = Pattern.compile("('[^']*')|\\s+");

    /** Each side's version, which is {@link Value#NULL} where it has none. */
    record Difference(String what, Value first, Value second) {}

    /** @param value null if the server withholds it, so that nothing can be said */
    record Part(String what, @Nullable Value value) {}

    private final @Nullable Pattern qualifiers;
    private final Set<String> unseenKinds;

    /**
     * @param defaultSchemas each side's. A server writes or omits a schema in code according to its own default.
     * @param unseenKinds what either account is not shown
     */
    Differences(Set<String> defaultSchemas, Set<String> unseenKinds) {
        this.unseenKinds = unseenKinds;
        this.qualifiers = defaultSchemas.size() < 2
                ? null
                : Pattern.compile(defaultSchemas.stream()
                        .map(Pattern::quote)
                        .collect(Collectors.joining("|", "(?<![\\w$.])[\"`]?(?:", ")[\"`]?\\.")));
    }

    /** The cells of a column, an index and a key are those of a description, after the name. */
    List<Part> parts(TableDetail table) {
        List<Part> parts = new ArrayList<>();
        parts.add(new Part("kind", Value.of(table.summary().kind())));
        parts.add(new Part("comment", Value.of(table.summary().comment())));
        table.extras().fields().forEach(extra -> parts.add(new Part(extra.name(), extra.value())));
        Map<String, Value> options = new LinkedHashMap<>();
        table.clauses().stream()
                .filter(clause -> clause.kind() == Clause.Kind.OPTIONS)
                .forEach(clause -> options.put(clause.name(), clause.definition()));
        for (ColumnDetail column : table.columns()) {
            Boolean nullable = column.nullable();
            parts.add(withOptions(
                    "column " + column.column().name(),
                    options,
                    Value.of(column.type()),
                    nullable == null ? Value.NULL : Value.of(nullable),
                    Value.of(column.defaultValue()),
                    Value.of(column.comment())));
        }
        if (!unseenKinds.contains("index")) {
            parts.add(new Part(
                    "primary key", table.primaryKey().isEmpty() ? Value.NULL : Value.texts(table.primaryKey())));
            table.indexes()
                    .forEach(index -> parts.add(withOptions(
                            "index " + index.name(),
                            options,
                            Value.texts(index.orderedColumns()),
                            Value.of(index.unique()),
                            Value.of(index.kind()))));
        }
        if (!unseenKinds.contains(Clause.Kind.OPTIONS.label())) {
            options.keySet().removeIf(what -> what.startsWith("index "));
            options.forEach((what, value) -> parts.add(new Part(what, value)));
        }
        table.foreignKeys().stream()
                .filter(key -> key.from().equals(table.name()))
                .forEach(key -> parts.add(new Part(
                        "foreign key " + String.join(", ", key.fromColumns()),
                        SchemaPage.row(
                                Value.of(key.to().toString()),
                                Value.texts(key.toColumns()),
                                Value.of(key.actions())))));
        table.clauses().stream()
                .filter(clause -> clause.kind() != Clause.Kind.OPTIONS
                        && !unseenKinds.contains(clause.kind().label()))
                .forEach(clause -> parts.add(
                        new Part((clause.kind().label() + " " + clause.name()).strip(), clause.definition())));
        parts.add(definition(table.definition()));
        return parts;
    }

    private static Part withOptions(String what, Map<String, Value> options, Value... cells) {
        List<Value> all = new ArrayList<>(List.of(cells));
        Value own = options.remove(what);
        if (own != null) {
            all.removeIf(cell -> cell instanceof Value.Null);
            all.add(own);
        }
        return new Part(what, SchemaPage.row(all.toArray(Value[]::new)));
    }

    List<Part> parts(SchemaObject object) {
        return List.of(
                new Part("kind", Value.of(object.kind())),
                new Part("comment", Value.of(object.comment())),
                new Part(object.kind(), Value.of(object.traits())),
                object.isRoutine()
                        ? definition(object.definition())
                        : new Part("definition", Value.of(object.definition())));
    }

    private static Part definition(@Nullable String text) {
        return new Part("definition", text == null ? null : Value.of(text));
    }

    /** Order does not count. Parts may share a name, as checks without one do, so those that are alike are set aside first. */
    List<Difference> between(List<Part> first, List<Part> second) {
        if (first.equals(second)) {
            return List.of();
        }
        List<Part> left = without(first, second);
        List<Part> right = without(second, first);
        List<Difference> differences = new ArrayList<>();
        for (Part part : left) {
            Optional<Part> other =
                    right.stream().filter(it -> it.what().equals(part.what())).findFirst();
            other.ifPresent(right::remove);
            add(part.what(), part.value(), other.isPresent() ? other.get().value() : Value.NULL, differences);
        }
        right.forEach(part -> add(part.what(), Value.NULL, part.value(), differences));
        return differences;
    }

    private List<Part> without(List<Part> parts, List<Part> others) {
        Map<Part, Integer> counts = new HashMap<>();
        others.forEach(other -> counts.merge(canonical(other), 1, Integer::sum));
        List<Part> rest = new ArrayList<>();
        for (Part part : parts) {
            if (counts.merge(canonical(part), -1, Integer::sum) < 0) {
                rest.add(part);
            }
        }
        return rest;
    }

    private void add(String what, @Nullable Value first, @Nullable Value second, List<Difference> differences) {
        if (first instanceof Value.Text(String one) && second instanceof Value.Text(String other)) {
            String a = plain(one);
            String b = plain(other);
            int parting = Arrays.mismatch(a.toCharArray(), b.toCharArray());
            differences.add(new Difference(what, excerpt(a, parting), excerpt(b, parting)));
        } else if (first != null && second != null) {
            differences.add(new Difference(what, first, second));
        }
    }

    private static Value excerpt(String text, int parting) {
        int space = text.lastIndexOf(' ', parting - CONTEXT);
        String rest = parting < SHORT_TEXT - CONTEXT || space < 0 ? text : "…" + text.substring(space);
        return Value.of(Truncation.cut(rest, SHORT_TEXT + Math.max(0, parting - CONTEXT - space)));
    }

    private Part canonical(Part part) {
        Value value = part.value();
        return new Part(part.what(), value == null ? null : keysInOrder(Trees.withTexts(value, this::plain)));
    }

    private static Value keysInOrder(Value value) {
        return switch (value) {
            case Value.Obj object ->
                new Value.Obj(object.map(field -> keysInOrder(field.value())).fields().stream()
                        .sorted(Comparator.comparing(Value.Field::name))
                        .toList());
            case Value.Arr array -> array.map(Differences::keysInOrder);
            default -> value;
        };
    }

    /** Without what differs between equal code: its layout, and the name of the default schema. */
    private String plain(String text) {
        String bare = qualifiers == null ? text : qualifiers.matcher(text).replaceAll("");
        return LITERAL_OR_SPACE
                .matcher(bare)
                .replaceAll(found -> found.group(1) == null ? " " : "$1")
                .strip();
    }
}

package dev.sluice.application.catalog;

import dev.sluice.application.port.out.Catalog.TableSummary;
import dev.sluice.application.port.out.SchemaObject;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.sql.dialect.NameRules;
import dev.sluice.domain.value.Truncation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the tables, or else the routines and types, that a {@code target} names: exactly first, then ignoring case where only one fits. */
final class TargetResolver {
    private static final int MAX_TARGETS = 50;

    private final VisibleCatalog visible;
    private @Nullable List<TableName> known;

    TargetResolver(VisibleCatalog visible) {
        this.visible = visible;
    }

    /** @param missing for each name that was not found, a sentence that says so */
    record Found(List<CatalogFacts.Table> tables, List<SchemaObject> objects, Map<String, String> missing) {}

    /**
     * Finds at least one thing.
     *
     * @param notes told of each name that was not found, if others were
     */
    Found resolve(String target, Consumer<String> notes) {
        Found found = find(target);
        if (found.tables().isEmpty() && found.objects().isEmpty()) {
            throw Code.DATABASE_ERROR.refusal(
                    found.missing().values().iterator().next());
        }
        found.missing().values().forEach(notes);
        return found;
    }

    /** Lets the catalog fetch a single table's description along with what finds it. */
    void expectToDescribe(String target) {
        List<String> texts = split(target, ',');
        if (visible.speaksSql() && texts.size() == 1 && !texts.getFirst().isEmpty()) {
            visible.expectToDescribe(readings(texts.getFirst()));
        }
    }

    Found find(String target) {
        if (visible.holdsKeys()) {
            return new Found(List.of(key(target)), List.of(), Map.of());
        }
        List<String> texts = split(target, ',').stream()
                .filter(text -> !text.isEmpty())
                .distinct()
                .toList();
        if (texts.isEmpty() || texts.size() > MAX_TARGETS) {
            throw Code.BAD_ARGUMENT.refusal(
                    "target takes 1 to " + MAX_TARGETS + " comma-separated names. Leave it out to list the tables.");
        }
        CatalogFacts facts = visible.facts(
                texts.stream().flatMap(text -> readings(text).stream()).collect(Collectors.toSet()));
        List<CatalogFacts.Table> found = new ArrayList<>();
        Set<SchemaObject> objects = new LinkedHashSet<>();
        Map<String, String> missing = new LinkedHashMap<>();
        for (String text : texts) {
            // With brackets, a name means the routine even if a table has it too.
            boolean routine = visible.speaksSql() && text.endsWith("()") && text.length() > 2;
            List<TableName> readings = readings(routine ? text.substring(0, text.length() - 2) : text);
            Optional<CatalogFacts.Table> table =
                    routine ? Optional.empty() : exactly(readings, facts).or(() -> ignoringCase(readings));
            if (table.isPresent()) {
                found.add(table.get());
                continue;
            }
            if (!visible.shows(readings.getFirst(), facts)) {
                throw denied(readings.getFirst());
            }
            List<SchemaObject> named = objects(readings.getFirst());
            objects.addAll(named);
            if (named.isEmpty()) {
                missing.put(
                        text,
                        Truncation.cut(text, NameHints.LONGEST_NAME) + " does not exist. "
                                + nearest(readings.getFirst()));
            }
        }
        return new Found(found.stream().distinct().toList(), List.copyOf(objects), missing);
    }

    /** Every overload. Those that a query would find come alone, if there are any. */
    private List<SchemaObject> objects(TableName name) {
        List<SchemaObject> all = visible.unfiltered().whole().objects(name).stream()
                .filter(object -> fits(name, object.name()) && visible.showsObject(object.name()))
                .toList();
        List<SchemaObject> exact = all.stream()
                .filter(object -> object.name().equals(visible.placed(name)))
                .toList();
        return exact.isEmpty() ? all : exact;
    }

    // A key is never guessed at or repeated in an error: its name may be the secret.
    private CatalogFacts.Table key(String key) {
        if (!visible.rules().permits(TableName.of(key))) {
            throw Code.TABLE_DENIED.refusal("This connection's table rules deny that key.");
        }
        return new CatalogFacts.Table(TableName.of(key), false, List.of(), List.of());
    }

    /** What the text could mean, the likeliest first. */
    private List<TableName> readings(String text) {
        if (!visible.speaksSql()) {
            return Stream.of(NameRules.withoutQuotes(text), text)
                    .distinct()
                    .map(TableName::of)
                    .toList();
        }
        List<String> parts = split(text, '.');
        if (parts.size() > 2 || parts.contains("")) {
            return List.of(TableName.of(text));
        }
        UnaryOperator<String> asInQuery = part -> {
            String name = NameRules.withoutQuotes(part);
            return name.equals(part) ? visible.unfiltered().dialect().names().stored(name, false) : name;
        };
        return Stream.of(name(parts, NameRules::withoutQuotes), name(parts, asInQuery), TableName.of(text))
                .distinct()
                .toList();
    }

    /** Splits at each separator that is outside quotes. The parts keep their quotes. */
    private static List<String> split(String text, char separator) {
        List<String> parts = new ArrayList<>();
        char openQuote = 0;
        int start = 0;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (openQuote != 0) {
                openQuote = c == openQuote ? 0 : openQuote;
            } else if (c == '"' || c == '`') {
                openQuote = c;
            } else if (c == separator) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        parts.add(text.substring(start).strip());
        return parts;
    }

    private static TableName name(List<String> parts, UnaryOperator<String> read) {
        return new TableName(parts.size() == 2 ? read.apply(parts.getFirst()) : null, read.apply(parts.getLast()));
    }

    private Optional<CatalogFacts.Table> exactly(List<TableName> readings, CatalogFacts facts) {
        for (TableName name : readings) {
            List<CatalogFacts.Table> tables = facts.resolve(name);
            if (tables.isEmpty()) {
                continue;
            }
            if (!visible.shows(name, facts)) {
                throw denied(name);
            }
            // Elsewhere a name may stand for several indices, and is described as itself.
            return Optional.of(
                    visible.speaksSql()
                            ? tables.getFirst()
                            : new CatalogFacts.Table(name, false, List.of(), List.of()));
        }
        return Optional.empty();
    }

    private Optional<CatalogFacts.Table> ignoringCase(List<TableName> readings) {
        List<TableName> fitting = known().stream()
                .filter(table -> readings.stream().anyMatch(name -> fits(name, table)))
                .toList();
        if (fitting.size() > 1) {
            throw Code.BAD_ARGUMENT.refusal("Several tables fit " + readings.getFirst() + ". Name one of: "
                    + NameHints.joined(fitting.stream().map(visible::label).toList()) + ".");
        }
        if (fitting.isEmpty()) {
            return Optional.empty();
        }
        // MySQL lists a broken view, with the cause as its comment, but has no columns to resolve it by.
        return exactly(fitting, visible.facts(Set.copyOf(fitting)))
                .or(() -> Optional.of(new CatalogFacts.Table(fitting.getFirst(), false, List.of(), List.of())));
    }

    static boolean fits(TableName name, TableName table) {
        String schema = name.schema();
        return name.name().equalsIgnoreCase(table.name())
                && (schema == null || schema.equalsIgnoreCase(table.schema()));
    }

    private Refusal denied(TableName name) {
        return Code.TABLE_DENIED.refusal("This connection's table rules do not permit "
                + Truncation.cut(name.toString(), NameHints.LONGEST_NAME) + ". " + nearest(name));
    }

    private String nearest(TableName name) {
        Stream<TableName> objects = visible.objectNames().stream().map(TableSummary::name);
        return NameHints.nearestTables(
                List.of(name),
                Stream.concat(known().stream(), objects).distinct().toList(),
                visible);
    }

    private List<TableName> known() {
        if (known == null) {
            known = visible.tableNames();
        }
        return known;
    }
}

package dev.sluice.domain.document.search;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import dev.sluice.domain.value.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields of every index that one search reads, and which of them hold masked values. Masked in one is masked in all. */
final class SearchedFields {
    /** The server computes these from a document's other fields. */
    private static final Set<String> DERIVED =
            Set.of("_all", "_source", "_recovery_source", "_ignored", "_ignored_source", "_size", "_tsid");

    private static final String INSTEAD = "Use another field; an exists query on this one is allowed.";

    private static final String INSTEAD_OF_PSEUDONYM =
            "It is pseudonymized: documents show it, and terms and cardinality"
                    + " aggregations take it, with no option but sizes, in a search with no meta or pipeline aggregation.";
    private static final int LONGEST_NAME = 1_000;

    /** Each pattern is tried on every field, and a body could hold many thousands. */
    private static final int MOST_COMPARISONS = 5_000_000;

    private final boolean off;
    private final MaskedPaths paths;
    final KeyedPaths keyed;
    private final CatalogFacts facts;
    private final FieldLeeway leeway;
    private final IdentityHashMap<Value, Mapping> mappings = new IdentityHashMap<>();
    private final List<Mapping> inOrder = new ArrayList<>();
    private final Set<String> defaults = new LinkedHashSet<>();
    private final @Nullable TableName table;

    private final Map<String, Optional<Hidden>> decided = new HashMap<>();
    private final Set<String> mentioned = new LinkedHashSet<>();
    private int comparisons;

    /**
     * Why a field is closed.
     *
     * @param path the masked field whose values it holds; for a flattened field, the field itself
     */
    private record Hidden(String path, Reason reason) {}

    private enum Reason {
        MASKED,
        /** It is masked in some documents, by the key beside it. */
        KEYED,
        FLATTENED,

        DERIVED,
        /** OpenSearch keeps a flat_object's keys as text in one field, so a range or a regexp runs on into other keys. */
        UNLESS_EXACT
    }

    SearchedFields(Masking masking, CatalogFacts facts) {
        List<CatalogFacts.Table> indices = facts.tables().values().stream()
                .flatMap(List::stream)
                .filter(index -> !index.system())
                .sorted(Comparator.comparing(index -> index.name().name()))
                .toList();
        this.off = masking.isOff();
        this.facts = facts;
        this.paths = new MaskedPaths(masking, indices);
        this.keyed = new KeyedPaths(masking, indices, facts);
        for (CatalogFacts.Table index : indices) {
            IndexDefinition definition = IndexDefinition.of(index);
            defaults.addAll(definition.defaultFields().isEmpty() ? List.of("*") : definition.defaultFields());
            // The catalog gives indices that have equal mappings the same instance.
            if (!mappings.containsKey(definition.mappings())) {
                inOrder.add(new Mapping(definition.mappings()));
                mappings.put(definition.mappings(), inOrder.getLast());
            }
        }
        List<TableName> names =
                indices.stream().map(CatalogFacts.Table::name).distinct().toList();
        table = names.size() == 1 ? names.getFirst() : null;
        leeway = new FieldLeeway(masking, indices, inOrder);
    }

    /** For reading a body before any connection is known. */
    static SearchedFields unmasked() {
        return new SearchedFields(Masking.OFF, CatalogFacts.NONE);
    }

    FieldLeeway leeway() {
        return leeway;
    }

    boolean isOff() {
        return off;
    }

    /** The one index or data stream, if there is just one. */
    @Nullable
    TableName table() {
        return table;
    }

    List<String> defaults() {
        return List.copyOf(defaults);
    }

    void mention(String name) {
        if (name.length() <= LONGEST_NAME) {
            mentioned.add(name);
        }
    }

    /** For after the body has been read. */
    List<String> misspellings(Value.Obj body) {
        return Misspellings.notes(mentioned, inOrder, body);
    }

    /** Whether a value at this path of a stored document is masked. */
    boolean masksStored(String path, Column.Kind kind) {
        return !off && paths.maskedPart(path, kind).isPresent() && !isSparedDate(path);
    }

    /** JSON has no dates, so only the mappings can say that {@code password_expiry} is one. */
    private boolean isSparedDate(String path) {
        return paths.maskedPart(path, Column.Kind.TEMPORAL).isEmpty()
                && !inOrder.isEmpty()
                && inOrder.stream()
                        .map(mapping -> mapping.field(path))
                        .allMatch(field -> field != null && field.kind() == Column.Kind.TEMPORAL);
    }

    /** The dates whose names alone would have them masked. */
    List<String> sparedDates() {
        return inOrder.stream()
                .limit(1)
                .flatMap(mapping -> mapping.fields().stream())
                .filter(field -> field.kind() == Column.Kind.TEMPORAL)
                .map(Mapping.Field::path)
                .filter(path -> paths.maskedPart(path, Column.Kind.OTHER).isPresent() && isSparedDate(path))
                .toList();
    }

    /** The mapped fields that hold masked values, under their own names or another's. */
    Set<String> masked() {
        return inOrder.stream()
                .flatMap(mapping -> mapping.fields().stream())
                .map(Mapping.Field::path)
                .filter(path -> hidden(path)
                        .filter(why -> why.reason() == Reason.MASKED)
                        .isPresent())
                .collect(Collectors.toSet());
    }

    /** Whether what is indexed under this name could be a masked value. */
    boolean isHidden(String name) {
        return hidden(name).isPresent();
    }

    /** The same for a name or a pattern. */
    boolean coversHidden(String pattern) {
        return pattern.contains("*")
                ? matching(pattern).stream().anyMatch(field -> isHidden(field.path()))
                : isHidden(pattern);
    }

    /** The fields that a pattern stands for, aliases with the type of their field. */
    List<Mapping.Field> matching(String pattern) {
        Glob glob = new Glob(pattern);
        List<Mapping.Field> found = new ArrayList<>();
        for (Mapping mapping : inOrder) {
            comparisons += mapping.fields().size();
            if (comparisons > MOST_COMPARISONS) {
                throw Code.TOO_LARGE.refusal(
                        "The search has too many field patterns for indices this wide. Name the fields.");
            }
            for (Mapping.Field field : mapping.searchable()) {
                if (!field.isObject() && glob.matches(field.path())) {
                    String type = (field.isAlias() ? mapping.behind(field) : field).type();
                    found.add(new Mapping.Field(field.path(), type, null));
                }
            }
        }
        // The server leaves its own fields out of a lone *, and of no other pattern.
        DERIVED.stream()
                .filter(derived -> !pattern.equals("*") && glob.matches(derived))
                .sorted()
                .forEach(derived -> found.add(new Mapping.Field(derived, Mapping.INTERNAL, null)));
        return found;
    }

    /**
     * Refuses a use of a name, or of a pattern, that a masked value would steer.
     *
     * @param exact whether the use compares whole values or their beginnings, and nothing else
     */
    void requireOpen(String name, String use, boolean exact) {
        mention(name);
        if (name.contains("*")) {
            matching(name).stream().map(Mapping.Field::path).forEach(path -> refuseIfHidden(path, use, false));
        }
        refuseIfHidden(name, use, exact);
    }

    /**
     * For a use that reads the stored document, where an object would be taken whole, masked keys and all.
     *
     * @param index the one that is read; null for all
     * @param takesObjects whether the use would print an object, rather than pass over it
     */
    void requireStoredValue(@Nullable TableName index, String path, String use, boolean takesObjects) {
        requireOpen(path, use, false);
        Stream<Mapping> read = index == null
                ? inOrder.stream()
                : facts.resolve(index).stream()
                        .flatMap(table -> Stream.ofNullable(
                                mappings.get(IndexDefinition.of(table).mappings())));
        if (off || read.map(mapping -> mapping.field(path)).allMatch(field -> field != null && !field.isObject())) {
            return;
        }
        if (takesObjects || masksStored(path, Column.Kind.OTHER)) {
            throw Code.MASKED_COLUMN.refusal(
                    path + " is not mapped with plain values in every index read, so it may hold masked"
                            + " ones and cannot be " + use + ". Name a field that db_schema shows.");
        }
    }

    private void refuseIfHidden(String name, String use, boolean exact) {
        Hidden hidden = hidden(name).orElse(null);
        if (hidden == null || (exact && hidden.reason() == Reason.UNLESS_EXACT)) {
            return;
        }
        String path = hidden.path();
        throw switch (hidden.reason()) {
            case MASKED ->
                Masking.refusal(table, path, name.equals(path) ? use : use + " through " + name, instead(name));
            case KEYED ->
                Masking.refusal(
                        table,
                        path,
                        use,
                        "Some of its values may have a secret's key beside them. Filter by that key and"
                                + " read the documents, in which only secrets show as ***.");
            case FLATTENED ->
                Code.MASKED_COLUMN.refusal(name + " stands for every key of the flattened field " + path + ", masked"
                        + " ones too, so it cannot be " + use + ". Name one key, as in " + path + ".KEY.");
            case DERIVED ->
                Code.MASKED_COLUMN.refusal(name + " is made from all of a document's fields, masked ones too, so it"
                        + " cannot be " + use + ". Name the fields that you need.");
            case UNLESS_EXACT ->
                Code.MASKED_COLUMN.refusal(name + " shares the flat_object " + path + " with keys that may be masked,"
                        + " so it cannot be " + use + " this way. Use a term, terms, prefix or match query on it.");
        };
    }

    private String instead(String name) {
        return (leeway.groupsAsPseudonyms(name) ? INSTEAD_OF_PSEUDONYM : INSTEAD)
                + leeway.lookup(name).advice();
    }

    private Optional<Hidden> hidden(String name) {
        return off ? Optional.empty() : decided.computeIfAbsent(name, this::decide);
    }

    private Optional<Hidden> decide(String name) {
        if (name.length() > LONGEST_NAME) {
            throw Code.TOO_LARGE.refusal("A field's name may have at most " + LONGEST_NAME + " characters.");
        }
        if (DERIVED.contains(name)) {
            return Optional.of(new Hidden(name, Reason.DERIVED));
        }
        List<Mapping> knowing = inOrder.stream()
                .filter(mapping -> mapping.holderOf(name) != null)
                .toList();
        return knowing.isEmpty()
                ? byName(name, Column.Kind.OTHER)
                : knowing.stream()
                        .flatMap(mapping -> trace(mapping, name, new HashSet<>()))
                        .min(Comparator.comparing(Hidden::reason));
    }

    /** Follows a name back through aliases, multi-fields and copy_to, to the stored values behind it. */
    private Stream<Hidden> trace(Mapping mapping, String name, Set<String> visited) {
        Mapping.Field holder = mapping.holderOf(name);
        if (!visited.add(name)) {
            return Stream.of();
        }
        if (holder == null) {
            return byName(name, Column.Kind.OTHER).stream();
        }
        String inner = name.substring(holder.path().length());
        List<Hidden> found = new ArrayList<>();
        boolean multiField = holder.sameAs() != null && !holder.isAlias();
        // A multi-field has only its parent's values, whatever its own name: title.tokens is not masked.
        if (!multiField) {
            byName(name, inner.isEmpty() ? mapping.behind(holder).kind() : Column.Kind.OTHER)
                    .ifPresent(found::add);
        }
        if (keyed.mayHoldSecret(holder.path())) {
            found.add(new Hidden(holder.path(), Reason.KEYED));
        }
        if (holder.sameAs() != null) {
            trace(mapping, holder.sameAs() + (multiField ? "" : inner), visited).forEach(found::add);
        }
        for (String source : mapping.copiedFrom(holder.path())) {
            trace(mapping, source, visited).forEach(found::add);
        }
        if (holder.isFlattened() && (inner.isEmpty() || inner.matches("\\._(keyed|value|valueAndPath)|.*=.*"))) {
            found.add(new Hidden(holder.path(), Reason.FLATTENED));
        } else if (holder.type().equals("flat_object")) {
            found.add(new Hidden(holder.path(), Reason.UNLESS_EXACT));
        }
        return found.stream();
    }

    private Optional<Hidden> byName(String path, Column.Kind kind) {
        return paths.maskedPart(path, kind).map(part -> new Hidden(part, Reason.MASKED));
    }
}

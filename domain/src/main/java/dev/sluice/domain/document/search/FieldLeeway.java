package dev.sluice.domain.document.search;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Lookup;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a search may do with a masked field after all: test it for one value, or have it as pseudonyms. */
final class FieldLeeway {
    /** These index a value whole. A text field's terms are its words, or their beginnings. */
    private static final Set<String> WHOLE = Set.of("keyword", "ip", "long", "integer", "short");

    private final Masking masking;
    private final List<CatalogFacts.Table> indices;
    private final List<Mapping> mappings;
    private final Map<String, Boolean> pseudonymized = new HashMap<>();

    FieldLeeway(Masking masking, List<CatalogFacts.Table> indices, List<Mapping> mappings) {
        this.masking = masking;
        this.indices = indices;
        this.mappings = mappings;
    }

    boolean hasPseudonyms() {
        return masking.hasPseudonyms();
    }

    /** Whether every index pseudonymizes this path of its documents, and none masks it. */
    boolean pseudonymizesStored(String path) {
        return hasPseudonyms()
                && pseudonymized.computeIfAbsent(
                        path,
                        _ -> indices.stream()
                                .allMatch(index ->
                                        maskedPart(masking, index, path).equals(Optional.of(path))
                                                && maskedPart(masking.strictly(), index, path)
                                                        .isEmpty()));
    }

    boolean groupsAsPseudonyms(String name) {
        return hasPseudonyms()
                && storedPath(name).filter(this::pseudonymizesStored).isPresent();
    }

    /** Whether the name is that of one stored text, which is indexed whole. */
    boolean isText(String name) {
        return storedPath(name).isPresent() && kind(name) != Column.Kind.NUMBER;
    }

    private Column.Kind kind(String name) {
        boolean number = mappings.stream()
                .flatMap(mapping -> Stream.ofNullable(mapping.field(name)).map(mapping::behind))
                .anyMatch(field -> field.kind() == Column.Kind.NUMBER);
        return number ? Column.Kind.NUMBER : Column.Kind.TEXT;
    }

    Lookup lookup(String name) {
        return storedPath(name).stream()
                .flatMap(path -> indices.stream()
                        .map(index ->
                                maskedPart(masking, index, path).orElse(path).equals(path)
                                        ? masking.lookup(index.name(), List.of(), path, kind(name))
                                        : Lookup.NONE))
                .reduce(Lookup::and)
                .orElse(Lookup.NONE);
    }

    /** The one stored field whose whole values, and no others, are indexed under this name. */
    private Optional<String> storedPath(String name) {
        Set<Optional<String>> paths = mappings.stream()
                .filter(mapping -> mapping.holderOf(name) != null)
                .map(mapping -> storedPath(mapping, name))
                .collect(Collectors.toSet());
        return paths.size() == 1 ? paths.iterator().next() : Optional.empty();
    }

    private static Optional<String> storedPath(Mapping mapping, String name) {
        Mapping.Field named = mapping.field(name);
        Mapping.Field field = named != null && named.isAlias() ? mapping.behind(named) : named;
        if (field == null || !WHOLE.contains(field.type())) {
            return Optional.empty();
        }
        String path = field.sameAs() == null ? field.path() : field.sameAs();
        return mapping.copiedFrom(path).isEmpty()
                        && mapping.copiedFrom(field.path()).isEmpty()
                ? Optional.of(path)
                : Optional.empty();
    }

    private static Optional<String> maskedPart(Masking masking, CatalogFacts.Table index, String path) {
        return new MaskedPaths(masking, List.of(index)).maskedPart(path, Column.Kind.OTHER);
    }
}

package dev.sluice.domain.document.search;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.KeyLook;
import dev.sluice.domain.mask.KeyValueShape;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.StoredKeys;
import dev.sluice.domain.name.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The fields whose values a key beside them may mark as secret, as in {@code {"key":"smtp_password","value":…}}. */
final class KeyedPaths {
    private final CatalogFacts facts;
    private final Map<String, List<KeyLook>> looks = new HashMap<>();
    private final Set<KeyLook> assumed = new LinkedHashSet<>();

    KeyedPaths(Masking masking, List<CatalogFacts.Table> indices, CatalogFacts facts) {
        this.facts = facts;
        for (CatalogFacts.Table index : masking.isOff() ? List.<CatalogFacts.Table>of() : indices) {
            for (Column value : index.columns()) {
                KeyValueShape.keyPathOf(index.columns(), value)
                        .filter(_ -> !masking.unmasks(List.of(index.name()), value.name()))
                        .ifPresent(key -> looks.computeIfAbsent(value.name(), _ -> new ArrayList<>())
                                .add(new KeyLook(index.name(), key, KeyLook.Kind.SIBLINGS)));
            }
        }
    }

    /** Whether some document may have a secret's key beside this value. Until it has been looked for, one may. */
    boolean mayHoldSecret(String path) {
        boolean may = false;
        for (KeyLook look : looks.getOrDefault(path, List.of())) {
            StoredKeys found = facts.looked().get(look);
            if (found == null) {
                assumed.add(look);
            }
            may |= found == null || !found.isClear();
        }
        return may;
    }

    /** Whether this value may be a secret, and its object lacks the key that would say so. */
    boolean lacksKey(String path, List<String> siblings) {
        return looks.getOrDefault(path, List.of()).stream()
                        .map(look -> look.column().substring(look.column().lastIndexOf('.') + 1))
                        .anyMatch(key -> !siblings.contains(key))
                && mayHoldSecret(path);
    }

    /** For a search that could leave out any key. */
    void assumeAll() {
        looks.keySet().forEach(this::mayHoldSecret);
    }

    /** The looks that would settle what has been asked so far. */
    Set<KeyLook> assumed() {
        return assumed;
    }
}

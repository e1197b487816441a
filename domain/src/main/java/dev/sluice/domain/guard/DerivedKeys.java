package dev.sluice.domain.guard;

import dev.sluice.domain.mask.CredentialTables;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.PersonalNames;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where masking goes by key, turns what the catalog knows of views and session stores into more {@code mask} entries. */
public final class DerivedKeys {
    /** As a field, any of a view's. As an input, all the keys of some document. */
    public static final String EVERY_KEY = "*";

    private Masking masking;

    private DerivedKeys(Masking masking) {
        this.masking = masking;
    }

    /** An entry for one view can mask a field of the next, so entries are added until none is new. */
    public static Masking added(Masking configured, CatalogFacts facts) {
        DerivedKeys keys = new DerivedKeys(configured);
        Masking before = null;
        while (!configured.isOff() && !keys.masking.equals(before)) {
            before = keys.masking;
            facts.tables().forEach((name, found) -> found.forEach(table -> keys.addFor(table, facts.derivation(name))));
        }
        return keys.masking;
    }

    private void addFor(CatalogFacts.Table table, Derivation derivation) {
        TableName name = table.name();
        for (Column column : table.columns()) {
            if (masking.masks(name, table.columns(), column) && !masking.masks(name, column)) {
                add(name, column.name());
            }
        }
        List<TableName> sources = List.copyOf(derivation.reads());
        // A key that the view passes on is masked as it is in its source. So is a path, wherever it has been moved.
        for (String path : pathsMaskedByTable()) {
            if ((!derivation.understood() && masks(null, path))
                    || sources.stream().anyMatch(source -> masks(source, path))) {
                if (!masks(name, path)) {
                    add(name, path);
                    add(name, path.startsWith("*.") ? path : "*." + path);
                }
            }
        }
        List<TableName> visible =
                Stream.concat(sources.stream(), Stream.of(name)).toList();
        derivation.inputs().forEach((field, inputs) -> {
            if (inputs.stream()
                    .anyMatch(input -> visible.stream().anyMatch(source -> hides(source, input.column(), field)))) {
                add(name, field);
            }
        });
    }

    /** All that may be masked in one collection and not in another. */
    private List<String> pathsMaskedByTable() {
        List<String> paths = new ArrayList<>(CredentialTables.KEY_COLUMNS);
        paths.addAll(PersonalNames.OF_PEOPLE);
        for (Glob entry : masking.mask()) {
            String pattern = entry.pattern();
            for (int dot = pattern.indexOf('.'); dot >= 0; dot = pattern.indexOf('.', dot + 1)) {
                paths.add(pattern.substring(dot + 1));
            }
        }
        return paths;
    }

    /** Whether the value at a path is masked, lies in a masked one, or holds a field that only its old path masks. */
    private boolean hides(TableName source, String path, String movedTo) {
        List<String> steps = List.of(path.split("\\.", -1));
        for (int from = 0; from < steps.size(); from++) {
            for (int to = from + 1; to <= steps.size(); to++) {
                if (masks(source, String.join(".", steps.subList(from, to)))) {
                    return true;
                }
            }
        }
        String parent = steps.getLast() + ".";
        return path.equals(EVERY_KEY)
                || (!steps.getLast().equals(movedTo)
                        && Stream.concat(
                                        pathsMaskedByTable().stream(),
                                        masking.mask().stream().map(Glob::pattern))
                                .anyMatch(inner -> inner.startsWith(parent) && masks(source, inner)));
    }

    private boolean masks(@Nullable TableName table, String path) {
        return masking.masksKey(table, path, new Column(path.substring(path.lastIndexOf('.') + 1), Column.Kind.OTHER));
    }

    private void add(TableName table, String path) {
        masking = masking.alsoMasking(new Glob(table.name() + "." + path));
    }
}

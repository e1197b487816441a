package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.guard.CatalogFacts;
import dev.sluice.domain.mask.Lookup;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import java.util.stream.Stream;

/**
 * What may be done with a masked column besides selecting it and testing it for NULL. Only a stored column, carried
 * unchanged, has any.
 *
 * @param text whether it can be tested for being empty. MySQL would take {@code salary = ''} for {@code salary = 0}.
 * @param pseudonym whether it shows as a pseudonym, and can be grouped and joined to others that do
 * @param maskedAsKey whether it stays masked as a key of JSON, under its stored name
 */
record Leeway(boolean text, Lookup lookup, boolean pseudonym, boolean maskedAsKey) {
    static final Leeway NONE = new Leeway(false, Lookup.NONE, false, false);

    /** For a column that is masked. */
    static Leeway of(Masking masking, CatalogFacts.Table table, Column column) {
        String name = column.name();
        Column.Kind kind = column.kind();
        // JSON and rows may hold a secret, by which they would then be compared.
        boolean scalar = kind != Column.Kind.JSON && kind != Column.Kind.COMPOSITE;
        boolean pseudonym = scalar
                && masking.hasPseudonyms()
                && Stream.concat(Stream.of(table.name()), table.relatives().stream())
                        .noneMatch(each -> masking.strictly().masks(each, table.columns(), column));
        return new Leeway(
                kind == Column.Kind.TEXT,
                scalar ? masking.lookup(table.name(), table.columns(), name, kind) : Lookup.NONE,
                pseudonym,
                masking.masksAtAnyPath(new Column(name, Column.Kind.OTHER))
                        && masking.masksAtAnyPath(new Column(name, scalar ? kind : Column.Kind.NUMBER)));
    }

    /** What both allow. */
    Leeway and(Leeway other, boolean sameName) {
        return new Leeway(
                text && other.text,
                lookup.and(other.lookup),
                pseudonym && other.pseudonym,
                maskedAsKey && other.maskedAsKey && sameName);
    }

    /** For a copy in a view, whose own name decides whether it is masked as a key. */
    Leeway named(Leeway copy) {
        return new Leeway(text, lookup, pseudonym, maskedAsKey && copy.maskedAsKey);
    }

    Leeway withoutPseudonym() {
        return new Leeway(text, lookup, false, maskedAsKey);
    }
}

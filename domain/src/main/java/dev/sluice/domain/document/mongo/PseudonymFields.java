package dev.sluice.domain.document.mongo;

import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.TableName;

/** Which fields hold stored, pseudonymized values, at one point of an operation. */
record PseudonymFields(Masking masking, TableName home, StoredPlaces places) {
    /** For a collection's documents as they are stored. */
    static PseudonymFields of(Masking masking, TableName home) {
        return new PseudonymFields(masking, home, masking.hasPseudonyms() ? StoredPlaces.of(home) : StoredPlaces.NONE);
    }

    PseudonymFields at(StoredPlaces others) {
        return new PseudonymFields(masking, home, others);
    }

    boolean has(FieldPath path) {
        return places.find(path).filter(this::isPseudonymized).isPresent();
    }

    private boolean isPseudonymized(StoredPlaces.Place place) {
        TableName collection = place.collection();
        FieldPath path = place.path();
        return !path.isRoot()
                && masking.pseudonymizesKey(
                        collection.schema() == null ? new TableName(home.schema(), collection.name()) : collection,
                        path.toString(),
                        new Column(path.last(), Column.Kind.OTHER));
    }
}

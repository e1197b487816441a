package dev.sluice.domain.name;

/** A column or field, with as much of its type as masking needs. */
public record Column(String name, Kind kind) {
    public enum Kind {
        TEXT,
        NUMBER,
        BOOLEAN,
        TEMPORAL,
        JSON,
        /** A row type, or an array of one: its fields have names that its text does not show. */
        COMPOSITE,
        /** Any other type, or one that is not known. */
        OTHER
    }
}

package dev.sluice.domain.mask;

import dev.sluice.domain.name.TableName;

/**
 * A question that only the data can answer: does this column hold a secret's key? What is read to answer it never reaches
 * the caller.
 *
 * @param column for {@link Kind#SIBLINGS}, the dotted path of the key or of its value. After a star, it is as the query wrote it, and
 *     a field of that name counts at any other path too.
 */
public record KeyLook(TableName table, String column, Kind kind) {
    /** A name is cut to this length. One that is as long is no setting's. */
    public static final int LONGEST_NAME = 200;

    public static final int LONGEST_DOCUMENT = 8_000;

    /** A key with the path of its field. */
    public static String sibling(String path, String key) {
        return path + '\0' + key;
    }

    public enum Kind {
        /** Each distinct value of a key column. */
        NAMES(50_000),
        /** Each distinct key of the JSON in a column, at any depth. */
        INNER_NAMES(50_000),
        /** Each distinct key that stands beside a value in some document, as a {@link #sibling}. */
        SIBLINGS(50_000),
        /** The first documents of a column. */
        SAMPLE(500);

        private final int mostRows;

        Kind(int mostRows) {
            this.mostRows = mostRows;
        }

        /** With this many that are kept, there may be more. */
        public int mostRows() {
            return mostRows;
        }
    }
}

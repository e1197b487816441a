package dev.sluice.domain.sql.dialect;

import java.util.List;

/**
 * How to recognise the tables that show the values of a full-text table. All are in lower case.
 *
 * @param termColumns the first columns of each kind of table that lists its terms
 * @param shadowEndings how the names of the tables that store its values end
 */
public record FullTextNames(List<List<String>> termColumns, List<String> shadowEndings) {
    /** For a dialect without {@link Quirk#FULL_TEXT_TABLES}. */
    public static final FullTextNames NONE = new FullTextNames(List.of(), List.of());
}

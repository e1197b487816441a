package dev.sluice.domain.advice;

/** One key of an index that is proposed. */
public record IndexKey(String column, Form form) {
    public enum Form {
        PLAIN,
        DESCENDING,
        /** It serves {@code LIKE 'abc%'}, which some engines need another ordering for. */
        PREFIX,
        LOWER,
        UPPER
    }

    public static IndexKey of(String column) {
        return new IndexKey(column, Form.PLAIN);
    }

    public boolean isComputed() {
        return form == Form.LOWER || form == Form.UPPER;
    }
}

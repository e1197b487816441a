package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.sql.dialect.Quirk;
import dev.sluice.domain.sql.read.SyntaxWords;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table or of a query's result, or any number of columns that are not known.
 *
 * @param name empty where the engine makes one up
 * @param placed false where its position is not known, so that only its name can find it
 */
record ResultColumn(String name, @Nullable Origin origin, Kind kind, boolean placed, Provenance provenance) {
    ResultColumn(String name, @Nullable Origin origin, Kind kind, boolean placed) {
        this(name, origin, kind, placed, Provenance.NONE);
    }

    enum Kind {
        COMPUTED,
        /** Its name comes from the catalog. */
        STORED,
        /** The engine may store it under a name other than the one that was written. */
        ODDLY_NAMED,
        /** Any number of columns, each masked if its name says so. */
        UNKNOWN,
        /** The columns of a table that has no trustworthy facts. Its name is the table's. */
        UNKNOWN_AND_CLOSED
    }

    private static final Pattern PLAIN = Pattern.compile("\\w{1,63}");

    static final ResultColumn UNKNOWN = new ResultColumn("", null, Kind.UNKNOWN, false);

    static ResultColumn closed(String table) {
        return new ResultColumn(table, null, Kind.UNKNOWN_AND_CLOSED, false);
    }

    static ResultColumn clear(@Nullable String name) {
        return new ResultColumn(name == null ? "" : name, null, Kind.COMPUTED, true);
    }

    static ResultColumn aliased(String alias, @Nullable Origin origin) {
        if (origin != null && SyntaxWords.contains(alias)) {
            throw origin.refusal("given a keyword as its name");
        }
        return new ResultColumn(
                alias,
                origin,
                isPlain(alias) && !Character.isDigit(alias.charAt(0))
                        ? ResultColumn.Kind.COMPUTED
                        : ResultColumn.Kind.ODDLY_NAMED,
                true);
    }

    boolean isUnknown() {
        return kind == Kind.UNKNOWN || kind == Kind.UNKNOWN_AND_CLOSED;
    }

    boolean isPseudonym() {
        return origin != null && origin.isPseudonym();
    }

    /** Whether the engine is sure to take this name for it, where {@link #key} tells only that it may. */
    boolean isCalled(@Nullable String other, AnalysisContext context) {
        return other != null
                && !isUnknown()
                && !hasDoubtfulName()
                && (name.equals(other)
                        || (!context.has(Quirk.EXACT_COLUMN_NAMES)
                                && isPlain(name)
                                && isPlain(other)
                                && name.equalsIgnoreCase(other)));
    }

    /** Whether the engine might. */
    boolean mayBeCalled(String other) {
        return isUnknown()
                || name.isEmpty()
                || (kind == Kind.ODDLY_NAMED && !(isPlain(name) && isPlain(other)))
                || key(name).equals(key(other));
    }

    /** Whether the engine may call it something other than its name. */
    boolean hasDoubtfulName() {
        return name.isEmpty() || kind == Kind.ODDLY_NAMED;
    }

    ResultColumn unplaced() {
        return new ResultColumn(name, origin, kind, false, provenance);
    }

    ResultColumn with(Provenance other) {
        return new ResultColumn(name, origin, kind, placed, other);
    }

    ResultColumn withOrigin(@Nullable Origin other) {
        return new ResultColumn(name, other, kind, placed, provenance);
    }

    /** How many columns, from the first, have known positions. */
    static int placedCount(List<ResultColumn> outputs) {
        return (int) outputs.stream().takeWhile(ResultColumn::placed).count();
    }

    /** Equal for any two names that some engine might take to be the same, whatever their case or accents. */
    static String key(String name) {
        if (isPlain(name)) {
            return name.toLowerCase(Locale.ROOT);
        }
        String bare = Normalizer.normalize(withoutNumber(name), Normalizer.Form.NFKD);
        return bare.replaceAll("[^\\p{L}\\p{N}_]", "").toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    /** An engine may number a repeated name, as in {@code total:1}. */
    static String withoutNumber(String name) {
        return name.contains(":") ? name.replaceFirst(":[0-9]{1,10}$", "") : name;
    }

    static boolean isPlain(String name) {
        return PLAIN.matcher(name).matches();
    }
}

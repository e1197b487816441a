package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.sql.read.Keywords;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table or of a query's result, or a run of columns that are not known.
 *
 * @param name empty where the engine makes one up
 * @param placed false where its position is not known, so that only its name can find it
 */
record Output(String name, @Nullable Origin origin, Kind kind, boolean placed) {
    enum Kind {
        COMPUTED,
        /** Its name comes from the catalog. */
        STORED,
        /** The engine may store it under a name other than the one that was written. */
        ODDLY_NAMED,
        /** Any number of columns, each masked if its name says so. */
        OPEN_RUN,
        /** The columns of a table that has no trustworthy facts. Its name is the table's. */
        CLOSED_RUN
    }

    static final Output UNKNOWN = new Output("", null, Kind.OPEN_RUN, false);

    static Output clear(@Nullable String name) {
        return new Output(name == null ? "" : name, null, Kind.COMPUTED, true);
    }

    static Output aliased(String alias, @Nullable Origin origin) {
        if (origin != null && Keywords.contains(alias)) {
            throw origin.refusal("given a keyword as its name");
        }
        return new Output(
                alias,
                origin,
                isPlain(alias) && !Character.isDigit(alias.charAt(0)) ? Output.Kind.COMPUTED : Output.Kind.ODDLY_NAMED,
                true);
    }

    boolean isRun() {
        return kind == Kind.OPEN_RUN || kind == Kind.CLOSED_RUN;
    }

    /** Whether the engine may call it something other than its name. */
    boolean hasDoubtfulName() {
        return name.isEmpty() || kind == Kind.ODDLY_NAMED;
    }

    Output unplaced() {
        return new Output(name, origin, kind, false);
    }

    /** How many columns, from the first, have known positions. */
    static int placedCount(List<Output> outputs) {
        int count = 0;
        while (count < outputs.size() && outputs.get(count).placed) {
            count++;
        }
        return count;
    }

    /** Equal for any two names that some engine might take to be the same, whatever their case or accents. */
    static String key(String name) {
        if (isPlain(name)) {
            return name.toLowerCase(Locale.ROOT);
        }
        // SQLite numbers a repeated name, as in total:1.
        String bare = Normalizer.normalize(name.replaceFirst(":[0-9]{1,10}$", ""), Normalizer.Form.NFKD);
        return bare.replaceAll("[^\\p{L}\\p{N}_]", "").toUpperCase(Locale.ROOT).toLowerCase(Locale.ROOT);
    }

    static boolean isPlain(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (c >= 0x80 || (c != '_' && !Character.isLetterOrDigit(c))) {
                return false;
            }
        }
        return !name.isEmpty() && name.length() < 64;
    }
}

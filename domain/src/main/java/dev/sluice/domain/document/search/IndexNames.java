package dev.sluice.domain.document.search;

import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.name.TableName;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What may stand in a request's path: the names of indices, aliases and data streams, and patterns of them. */
public final class IndexNames {
    /** No index has these in its name. A colon names a remote cluster, and angle brackets hold date math. */
    private static final Pattern FOREIGN = Pattern.compile("[\\\\/?\"<>|#:\\s\\p{Cntrl}]");

    /** The server reads at most 4 KiB of a request's first line. */
    private static final int LONGEST_TARGET = 1_000;

    private static final String BACKING_INDEX = ".ds-";

    /** Names with a leading dot that hold the user's own data. */
    private static final List<String> USERS_DATA =
            List.of(".monitoring-", ".alerts-", ".internal.alerts-", ".siem-signals-", ".ml-anomalies-");

    private IndexNames() {}

    /** Whether the name is one of the server's own, such as {@code .security}, which holds password hashes. */
    public static boolean isSystem(String name) {
        String bare = name.startsWith(BACKING_INDEX) ? name.substring(BACKING_INDEX.length()) : name;
        return bare.startsWith(".") && USERS_DATA.stream().noneMatch(bare::startsWith);
    }

    /** Whether the text is a name or a pattern, and so reaches nothing but indices when it is put in a path. */
    public static boolean isWellFormed(String target) {
        return target.length() <= LONGEST_TARGET
                && !FOREIGN.matcher(target).find()
                && !target.startsWith("-")
                && Stream.of(target.split(",", -1))
                        .noneMatch(part -> part.isEmpty() || part.startsWith("_") || part.matches("\\.{1,2}"));
    }

    static boolean isPattern(TableName name) {
        return name.name().contains("*");
    }

    /** A target's parts. One with an exclusion, as in {@code logs-*,-logs-old}, has a meaning only as a whole. */
    static List<TableName> ofTarget(String target) {
        List<String> parts = Stream.of(target.split(",", -1))
                .map(String::strip)
                .map(part -> part.equals("_all") ? "*" : part)
                .toList();
        String whole = String.join(",", parts);
        if (!isWellFormed(whole)) {
            throw Code.BAD_ARGUMENT.refusal("target must be an index, alias, data stream or pattern with *, or several"
                    + " with commas between, in at most " + LONGEST_TARGET + " characters. Paths, date math and remote"
                    + " clusters are not accepted.");
        }
        parts.forEach(IndexNames::requireOpen);
        return whole.contains(",-")
                ? List.of(TableName.of(whole))
                : parts.stream().map(TableName::of).toList();
    }

    /** The names that a part with exclusions spells out. Excluding an index does not take it from behind such an alias. */
    static List<TableName> spelledOutIn(TableName part) {
        return Stream.of(part.name().split(",", -1))
                .filter(name -> !name.startsWith("-") && !name.contains("*"))
                .map(TableName::of)
                .toList();
    }

    /** The index that a query reads one document from. */
    static TableName ofLookup(String index) {
        if (!isWellFormed(index) || index.contains("*") || index.contains(",")) {
            throw Code.STATEMENT_REFUSED.refusal(
                    "A lookup must name one index or alias of this cluster, with no pattern or date math.");
        }
        requireOpen(index);
        return TableName.of(index);
    }

    static Refusal closed(String name) {
        return Code.TABLE_DENIED.refusal(
                name + " reaches the server's own indices, which are closed. db_schema lists the open ones.");
    }

    private static void requireOpen(String name) {
        if (isSystem(name)) {
            throw closed(name);
        }
    }
}

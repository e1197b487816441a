package dev.sluice.domain.sql.lineage;

import dev.sluice.domain.sql.dialect.Words;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * The patterns that other sessions' SQL may be matched against: whole words from a closed list, with wildcards between
 * them. No such pattern can be lengthened a character at a time.
 */
final class QueryPatterns {
    private static final int SHORTEST_NAME = 4;
    private static final int MOST_NAMES = 20;

    private static final Set<String> KEYWORDS = Words.of("""
            select insert update delete merge replace with from into where join group order having limit union values
            returning create alter drop truncate table index view materialized refresh concurrently vacuum analyze reindex
            cluster copy call explain show lock share begin start transaction commit rollback savepoint release prepare
            execute deallocate declare fetch close listen notify discard reset grant revoke checkpoint full load data
            optimize flush sleep idle autovacuum information_schema performance_schema pg_catalog pg_sleep
            start_replication""");

    /** What servers write in place of a statement, and the short words that reports look for. */
    private static final Pattern PHRASES =
            Pattern.compile("<insufficient privilege>|<idle>( in transaction)?|<command string not enabled>|autovacuum:"
                    + "|\\(?to prevent wraparound\\)?|\\bfor (?=update|share)|^\\^?set\\b");

    /** The wildcards of LIKE, and those of a regular expression that match nothing in particular. */
    private static final Pattern BETWEEN_WORDS = Pattern.compile("\\\\s[*+]?|\\.\\*|[%\\s^$|()]");

    private static final Pattern WORD = Pattern.compile("[a-z][a-z0-9_]*+");

    private QueryPatterns() {}

    /** Whether it has nothing but wildcards and long words, each of which is a keyword or among {@link #namesIn}. */
    static boolean hasOnlyWholeWords(String pattern) {
        String words = words(pattern);
        return WORD.matcher(words).replaceAll("").isBlank()
                && WORD.matcher(words).results().allMatch(word -> word.group().length() >= SHORTEST_NAME)
                && namesIn(pattern).size() < MOST_NAMES;
    }

    /** The words that are no keywords, and so must be names in the catalog. */
    static List<String> namesIn(String pattern) {
        return WORD.matcher(words(pattern))
                .results()
                .map(MatchResult::group)
                .filter(word -> !KEYWORDS.contains(word))
                .limit(MOST_NAMES)
                .toList();
    }

    private static String words(String pattern) {
        // \S and \s differ, so only letters outside an escape are folded.
        String folded = pattern.contains("\\S")
                ? "\\"
                : pattern.toLowerCase(Locale.ROOT).replace("\\_", "_");
        return BETWEEN_WORDS.matcher(PHRASES.matcher(folded).replaceAll(" ")).replaceAll(" ");
    }
}

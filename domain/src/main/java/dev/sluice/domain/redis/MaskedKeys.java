package dev.sluice.domain.redis;

import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.mask.BuiltInNames;
import dev.sluice.domain.mask.Lookup;
import dev.sluice.domain.mask.MaskEntries;
import dev.sluice.domain.mask.Masking;
import dev.sluice.domain.mask.PersonalNames;
import dev.sluice.domain.mask.Segments;
import dev.sluice.domain.name.Column;
import dev.sluice.domain.name.Glob;
import dev.sluice.domain.name.TableName;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a connection's masking means for Redis keys, and for JSON that is stored under them. */
public record MaskedKeys(Masking masking) {
    private static final Set<String> SESSION_WORDS = Set.of("session", "sessions", "sess");
    private static final Pattern SEPARATOR = Pattern.compile("[:/.|#{}]");
    private static final Set<String> QUEUE_WORDS = Set.of("queue", "queues", "bull", "bullmq");
    private static final Pattern RESET_JOB =
            Pattern.compile("(?i)(?:send[_-]?)?(?:password[_-]?reset|(?:reset|forgot)[_-]?password)(?:[_-]?e?mails?)?");
    /** Not any bucket: {@code bitbucket:tokens} and {@code bucket:photos:tokens} hold credentials. */
    private static final Pattern LIMITER =
            Pattern.compile("(?<![a-z])(?i:rate[_:-]?limit|limiter|throttle|token[_-]?bucket)");

    /** Long enough to be a credential, if it has a digit. */
    private static final Pattern LONG_ID = Pattern.compile("[\\w+=-]{16,}+");

    /** What follows these is a user: nobody files attempts under the code that was tried. */
    private static final Pattern ATTEMPTS = Pattern.compile("(?i)(?:otp|password)[_-]?(?:attempts|retries)");

    /** A byte that is not UTF-8 counts as one, since its text no longer matches it. */
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[\\\\\\x{FFFD}]");

    private static final Pattern FAMILY = Pattern.compile("[^*?\\[\\\\]*:\\*|\\*");
    private static final Pattern ONE_WORD = Pattern.compile("(?:\\*:?|[^*?\\[\\\\]*:)?([A-Za-z_]+):?\\*");
    private static final Pattern ESCAPE = Pattern.compile("\\\\++(?:u(\\p{XDigit}{4})|([nrtbf]))?");
    private static final Pattern JSON_KEY = Pattern.compile("\"([^\"]{1,200}+)(?=\"\\s*+:\\s*+(.?))");

    /** Whether all that is under the key is masked, and the key's name is a secret too. */
    public boolean masksKey(String key) {
        if (Glob.anyMatches(masking.unmask(), key)) {
            return false;
        }
        return masking.mask().stream().anyMatch(entry -> entry.matches(key) || MaskEntries.matchesBySegment(entry, key))
                || hasBuiltInName(key)
                || (masking.coversPersonal() && hasPersonalName(key));
    }

    /** Whether the key is hidden by {@code pseudonymize} alone. */
    boolean pseudonymizesKey(String key) {
        return masking.hasPseudonyms() && masksKey(key) && !new MaskedKeys(masking.strictly()).masksKey(key);
    }

    /** How a masked key's members can be looked up. */
    Lookup lookup(String key) {
        if (Glob.anyMatches(masking.lookup(), key)) {
            return Lookup.ANY_TEXT;
        }
        boolean random = SEPARATOR.splitAsStream(key).anyMatch(Lookup::namesRandomValue)
                || Segments.of(key).stream().anyMatch(SESSION_WORDS::contains);
        return random ? Lookup.LONG_TEXT : Lookup.NONE;
    }

    /** Names a masked key in an answer or the audit trail, as a pattern that holds nothing particular to the key. */
    public String label(String key) {
        Stream<String> entries =
                masking.mask().stream().filter(entry -> entry.matches(key)).map(Glob::pattern);
        Stream<String> words = Segments.of(key).stream()
                .filter(word -> word.length() <= "credentials".length() && hasBuiltInName(word))
                .map(word -> "*" + word + "*");
        Stream<String> names = masking.mask().stream()
                .filter(entry -> MaskEntries.matchesBySegment(entry, key))
                .map(entry -> "*" + entry + "*");
        return Stream.concat(entries, Stream.concat(words, names)).findFirst().orElse("<secret key>");
    }

    /**
     * Whether a scan may say how many masked keys match. Counts for {@code session:a*}, then {@code session:ab*}, would
     * spell out a name, so the pattern must stop at a colon or at the secret word itself.
     */
    public boolean mayCount(String pattern) {
        Matcher word = ONE_WORD.matcher(pattern);
        return FAMILY.matcher(pattern).matches()
                || (word.matches() && hasBuiltInName(word.group(1)) && !hasBuiltInName(stem(word.group(1))));
    }

    /**
     * The narrowest pattern that covers this one and that {@link #mayCount}: {@code jobs:*} for {@code jobs:*:wait}. Empty
     * if the pattern is the whole name of a key that is not masked.
     */
    public Optional<String> familyOf(String pattern) {
        Matcher wildcard = WILDCARD.matcher(pattern);
        boolean literal = !wildcard.find();
        if (literal && !masksKey(pattern)) {
            return Optional.empty();
        }
        String fixed = literal ? pattern : pattern.substring(0, wildcard.start());
        return Optional.of(fixed.substring(0, fixed.lastIndexOf(':') + 1) + "*");
    }

    public boolean masksField(Bytes key, Bytes field, Column.Kind kind) {
        return masking.masks(TableName.of(key.text()), new Column(field.name(), kind));
    }

    /** Redis stores numbers as text. A field such as {@code prompt_tokens} that holds digits is a count. */
    public static boolean namesCount(String field) {
        return field.regionMatches(true, field.length() - "tokens".length(), "tokens", 0, "tokens".length());
    }

    /**
     * The first masked name that stands as a JSON key in the text. It goes by quotes and colons alone, so it works on a
     * part of a document, and on JSON inside JSON, and finds too much rather than too little.
     */
    public Optional<String> maskedJsonKey(Bytes key, String text) {
        return maskedJsonKey(TableName.of(key.text()), text);
    }

    Optional<String> maskedJsonKey(@Nullable TableName table, String text) {
        if (masking.isOff() || text.indexOf('"') < 0) {
            return Optional.empty();
        }

        Set<Column> seen = new HashSet<>();
        Matcher found = JSON_KEY.matcher(unescaped(text));
        while (found.find()) {
            Column column = new Column(found.group(1), kindStartingWith(found.group(2)));
            boolean mayEndMaskedPath = !BuiltInNames.matches(column.name(), column.kind());
            if (seen.add(column)
                    && (masking.masks(table, column) || (mayEndMaskedPath && masking.masks(null, column)))) {
                return Optional.of(column.name());
            }
        }
        return Optional.empty();
    }

    /** The refusal for a use of a masked key, with the entry that a person could add. */
    static Refusal refusal(Bytes key, String use) {
        return Masking.refusal(null, key.text(), use, "It can be overwritten, expired or deleted by name.");
    }

    /** {@code user:7:email} holds an address, {@code email:ann@example.com} has one in its name, and {@code queue:email} neither. */
    private static boolean hasPersonalName(String key) {
        List<String> parts = SEPARATOR.splitAsStream(key).toList();
        return IntStream.range(0, parts.size())
                        .filter(at -> at == 0 || !QUEUE_WORDS.contains(parts.get(at - 1)))
                        .anyMatch(at -> PersonalNames.matches(parts.get(at), Column.Kind.TEXT))
                || (parts.size() > 1
                        && PersonalNames.OF_PEOPLE.contains(parts.getLast())
                        && PersonalNames.holdsPeople(TableName.of(key)));
    }

    private static boolean hasBuiltInName(String key) {
        List<String> parts =
                SEPARATOR.splitAsStream(key).filter(part -> !part.isEmpty()).toList();
        String before = "";
        for (int i = 0; i < parts.size(); i++) {
            String part = parts.get(i);
            List<String> segments = Segments.of(part);
            // In password-reset:9f2c the rest is the token. In bull:password-reset:17 it is a job's number.
            boolean queue = (parts.size() == 1 || QUEUE_WORDS.contains(before))
                    && RESET_JOB.matcher(part).matches();
            boolean allowance = i == parts.size() - 1
                    && part.equals("tokens")
                    && LIMITER.matcher(key).find();
            if (segments.stream().anyMatch(SESSION_WORDS::contains) || (!queue && !allowance && isBuiltIn(part))) {
                return true;
            }
            if (!segments.isEmpty()) {
                if (makeOneName(before, segments.getFirst())) {
                    return true;
                }
                before = segments.getLast();
            }
        }
        return mayNameCredential(key);
    }

    /** What {@code api_key_scopes:9f2c…} holds is no secret, but the rest of its name is the API key. */
    private static boolean mayNameCredential(String key) {
        int end = 0;
        Matcher id = LONG_ID.matcher(key);
        while (id.find()) {
            if (id.group().chars().anyMatch(Character::isDigit)) {
                end = id.end();
            }
        }
        // Digits make no segment, so a last word keeps the name from ending in the fact.
        return end > 0 && isBuiltIn(ATTEMPTS.matcher(key.substring(0, end)).replaceAll("") + ":x");
    }

    /** A name of two words may span a separator, as in {@code api:key:7}. */
    private static boolean makeOneName(String first, String second) {
        return !first.isEmpty() && isBuiltIn(first + "_" + second) && !isBuiltIn(first) && !isBuiltIn(second);
    }

    private static boolean isBuiltIn(String name) {
        return BuiltInNames.matches(name, Column.Kind.TEXT);
    }

    /** The word less its last letter and any plural, which is still a secret name only if more follows that name. */
    private static String stem(String word) {
        String singular = word.endsWith("s") && !word.endsWith("ss") ? word.substring(0, word.length() - 1) : word;
        return singular.substring(0, Math.max(0, singular.length() - 1));
    }

    private static String unescaped(String text) {
        return ESCAPE.matcher(text).replaceAll(escape -> {
            String hex = escape.group(1);
            if (hex != null) {
                return Matcher.quoteReplacement(Character.toString(HexFormat.fromHexDigits(hex)));
            }
            return escape.group(2) == null ? "" : " ";
        });
    }

    private static Column.Kind kindStartingWith(String first) {
        return switch (first) {
            case "t", "f" -> Column.Kind.BOOLEAN;
            case "-", "0", "1", "2", "3", "4", "5", "6", "7", "8", "9" -> Column.Kind.NUMBER;
            default -> Column.Kind.TEXT;
        };
    }
}

package dev.sluice.domain.mask;

import static dev.sluice.domain.mask.Segments.singular;

import dev.sluice.domain.name.Column;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The names that are masked by default. They match by segment, so {@code apiKey} is one and {@code technique} is not. */
public final class BuiltInNames {
    /** These count anywhere in a name. */
    private static final Set<String> WORDS = words("""
            password passwd pwd passphrase userpass secret credential apikey privatekey activationkey sessionkey
            sessiondata otp csrf recoverycode backupcode ssn nik cardnumber cvv""");

    /** Too distinctive to occur by chance, so they count inside a segment too: {@code passwordhash}. */
    private static final Set<String> RUN_TOGETHER =
            words("password passwd apikey privatekey cardnumber sessionkey sessiondata secretkey clientsecret");

    /** These count only at the end of a name: {@code cookie_consent} and {@code credit_card_brand} are ordinary. */
    private static final Set<String> ENDINGS = words("""
            pwhash pwsalt userpw passhash passcrypt passsalt securitystamp jwt cookie cookieheader authorizationheader
            proxyauthorization httpauthorization authorizationcode authcode codeverifier totp totpseed totpkey totpcode
            totprecover twofakey accesskey authkey signingkey encryptionkey enckey encryptedkey keyencrypted hashedkey
            hmackey masterkey stripekey connectionstring creditcard creditcardno cvc socialsecuritynumber socialsecurityno
            smtppass mailpass imappass ftppass ldappass bindpass dbpass databasepass redispass authpass adminpass
            consumerkey accesscode invitecode invitationcode encryptedvalue""");

    /** These count only as the whole name: {@code work_authorization} is ordinary. */
    private static final Set<String> WHOLE_NAMES = words("pw authorization");

    /** A number under such a name is a flag or a count: {@code accept_cookies}. */
    private static final Set<String> NEVER_NUMBERS = words("cookie jwt");

    private static final int MOST_SEGMENTS_IN_ENDING = 3;

    /** After an ending or {@code token}, these still name the value itself. */
    private static final Set<String> FORMS =
            words("hash hashed digest value encrypted enc ciphertext pem new old current previous");

    private static final Set<String> TOKEN_FORMS = words("hash digest value");

    /** At the end of a name, these make it a fact about the value: {@code otp_attempts}. */
    private static final Set<String> FACTS = words("""
            type attempts retries count counter length iterations iter algorithm method status policy permissions scopes
            enabled required ttl lifetime""");

    /** Anywhere before a fact or an id, these make it the values again: {@code passwords_by_user_type}. */
    private static final Set<String> LINKS = words("by per and or with for");

    /** Before {@code tokens} these make a count, even in a store that has no number type to say so. */
    private static final Set<String> COUNTED = words("prompt completion input output total max num cached reasoning");

    /** A name that matches holds one of these, unless it is one of the whole names. */
    private static final List<String> CLUES =
            Stream.of(WORDS, ENDINGS, Set.of("token")).flatMap(Set::stream).toList();

    private BuiltInNames() {}

    public static boolean matches(String name, Column.Kind kind) {
        // The last test is only a short cut, for a look that asks about each of a table's keys.
        if (kind == Column.Kind.BOOLEAN || kind == Column.Kind.TEMPORAL || !matchesInAnyCase(name)) {
            return false;
        }
        List<String> segments = Segments.of(name);
        if (segments.isEmpty() || namesFlagOrDate(segments)) {
            return false;
        }
        if ((namesFact(segments) || namesReference(segments, kind))
                && segments.stream().noneMatch(LINKS::contains)) {
            return false;
        }
        if (kind == Column.Kind.NUMBER) {
            return hasWord(segments) || (hasEnding(segments) && !isIn(NEVER_NUMBERS, segments.getLast()));
        }
        return hasWord(segments) || hasEnding(segments) || isToken(segments);
    }

    /** Whether some way of putting capitals in the name could make it match, as {@code userSsn} does for {@code userssn}. */
    static boolean matchesInAnyCase(String name) {
        String letters = Segments.letters(name);
        for (String clue : CLUES) {
            if (letters.contains(clue)) {
                return true;
            }
        }
        return WHOLE_NAMES.stream().anyMatch(letters::startsWith);
    }

    // SQLite, Redis and JSON have no boolean or date type to go by, so the name has to say it.
    private static boolean namesFlagOrDate(List<String> segments) {
        return segments.size() > 1
                && (segments.getFirst().equals("has")
                        || segments.getFirst().equals("is")
                        || (segments.size() > 2 && segments.getLast().equals("at")));
    }

    private static boolean namesFact(List<String> segments) {
        int size = segments.size();
        return (size > 1 && FACTS.contains(segments.getLast()))
                || (size > 2 && segments.subList(size - 2, size).equals(List.of("public", "key")));
    }

    /** Not every id is a mere reference: Vault logs in with a {@code secret_id}, and {@code ssn_id} may be the number. */
    private static boolean namesReference(List<String> segments, Column.Kind kind) {
        if (segments.size() < 2 || !singular(segments.getLast()).equals("id")) {
            return false;
        }
        return switch (singular(segments.get(segments.size() - 2))) {
            case "credential", "key", "apikey" -> true;
            case "ssn", "nik", "number", "cardnumber" -> false;
            default -> kind == Column.Kind.NUMBER;
        };
    }

    private static boolean hasWord(List<String> segments) {
        for (int i = 0; i < segments.size(); i++) {
            String segment = segments.get(i);
            if (isIn(WORDS, segment) || (i > 0 && isIn(WORDS, segments.get(i - 1) + segment))) {
                return true;
            }
            if (RUN_TOGETHER.stream().anyMatch(segment::contains) || segment.endsWith("secret")) {
                return true;
            }
        }
        return false;
    }

    private static boolean hasEnding(List<String> segments) {
        for (int end = segments.size(); end > 0; end--) {
            String run = "";
            for (int start = end - 1; start >= Math.max(0, end - MOST_SEGMENTS_IN_ENDING); start--) {
                run = segments.get(start) + run;
                if (isIn(ENDINGS, run) || (start == 0 && WHOLE_NAMES.contains(run))) {
                    return start == 0 || !segments.get(start - 1).equals("public");
                }
            }
            if (!FORMS.contains(segments.get(end - 1))) {
                break;
            }
        }
        return false;
    }

    private static boolean isToken(List<String> segments) {
        if (segments.size() > 1
                && segments.getLast().equals("tokens")
                && COUNTED.contains(segments.get(segments.size() - 2))) {
            return false;
        }
        boolean onlyFormsFollow = true;
        for (int i = segments.size() - 1; i >= 0; i--) {
            String segment = singular(segments.get(i));
            int at = segment.lastIndexOf("token");
            if (at >= 0) {
                String rest = segment.substring(at + "token".length());
                if (rest.isEmpty()
                        ? onlyFormsFollow || TOKEN_FORMS.contains(segments.get(i + 1))
                        : FORMS.contains(rest)) {
                    return true;
                }
            }
            onlyFormsFollow &= FORMS.contains(segments.get(i));
        }
        return false;
    }

    private static boolean isIn(Set<String> words, String word) {
        return words.contains(word) || words.contains(singular(word));
    }

    static Set<String> words(String text) {
        return Set.of(text.replace('\n', ' ').split(" "));
    }
}

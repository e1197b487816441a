package dev.sluice.domain.mask;

import dev.sluice.domain.mask.SecretText.Span;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Secrets that only the text before them gives away: {@code password=…}, a header, or the user in a URL. */
final class LabelledSecrets {
    private static final int LONGEST_NAME = 64;
    private static final int MOST_REMEMBERED = 1_000;

    /** Parsers and language models have tokens too, and theirs are short. */
    private static final int SHORTEST_TOKEN = 8;

    /** In {@code http://host:80?to=a@b} the digits are a port. */
    private static final Pattern IN_URL =
            Pattern.compile(":\\\\?/\\\\?/[^\\s/:\"'?#,<>]{0,128}+:(?!\\d{1,5}[?#,]|<hidden>)([^\\s/\"]{1,256})@");

    /** PHP's {@code s:8:"password";s:3:"abc";}. The length goes with the value. */
    private static final Pattern SERIALIZED =
            Pattern.compile("\\\\?\"?[;|]s:(" + SecretShapes.STARS + "|[1-9]\\d{0,8}:\\\\?\"(?s:.*?)(?:\"(?=;)|\\z))");

    /** From a name's end to its value's start, as in {@code =}, {@code ': b'} and {@code "] => "}. */
    private static final Pattern ASSIGNMENT = Pattern.compile("(?<closed>\\\\{0,7}+[\"'])?+(?:]|%5D)?+"
            + "(?<sign> {0,4}+(?:=>|:(?!:)|=(?!=)) {0,4}+)(?:\\[?[bu]?(?<quote>\\\\{0,7}+[\"']))?+");

    private static final Pattern CREDENTIALS =
            Pattern.compile("(?i)(?:basic|bearer|token|api-?key|negotiate|ntlm|bot|ssws|splunk|sharedkey) ");
    private static final Pattern PARAMETERS = Pattern.compile("(?i)(?:digest|oauth|aws4-hmac-sha256) ");
    private static final Pattern COOKIE = Pattern.compile("[\\w.-]{1,64}+=");

    private static final Pattern ELEMENT = Pattern.compile("<(?:\\w{1,16}+:)?+([\\w-]{3,64}+)>([^<]++)</");
    private static final Pattern OPTION = Pattern.compile("--([a-z][\\w-]{2,63}+) ([^-\\s'\"][^\\s'\"]*+)");

    private final Predicate<String> namesSecret;
    private final Map<String, Label> labels = new HashMap<>();

    private enum Label {
        NONE,
        SECRET,
        TOKEN,
        AUTHORIZATION,
        COOKIE
    }

    LabelledSecrets(Predicate<String> namesSecret) {
        this.namesSecret = namesSecret;
    }

    /** The secret that follows the {@code =} or {@code :} at this place. */
    @Nullable
    Span after(CharSequence text, int sign) {
        char next = sign + 1 < text.length() ? text.charAt(sign + 1) : ' ';
        if ((next == '/' || next == '\\')
                && (SecretText.has(text, sign, "://") || SecretText.has(text, sign, ":\\/"))) {
            return inUrl(text, sign);
        }
        boolean serialized = sign > 2
                && text.charAt(sign - 1) == 's'
                && (text.charAt(sign - 2) == ';' || text.charAt(sign - 2) == '|');
        int end = nameEnd(text, serialized ? sign - 2 : sign);
        int start = end;
        while (start > 0 && end - start < LONGEST_NAME && SecretText.inWord(text.charAt(start - 1))) {
            start--;
        }
        if (end - start < 3) {
            return null;
        }
        Label label = label(text.subSequence(start, end).toString());
        if (label == Label.NONE) {
            return null;
        }
        return serialized ? group(from(SERIALIZED, text, end)) : assigned(text, start, end, label);
    }

    /** The secret in the XML element or the command's option that starts here: {@code <password>x</…}, {@code --password x1y2z3}. */
    @Nullable
    Span within(CharSequence text, int at) {
        boolean element = text.charAt(at) == '<';
        Matcher found = from(element ? ELEMENT : OPTION, text, at);
        if (found == null || label(found.group(1)) == Label.NONE) {
            return null;
        }
        Span value = new Span(found.start(2), found.end(2));
        String head = head(text, value);
        // Two hyphens also start a comment in SQL: --password reset.
        return SecretText.isMaskAt(text, value.start())
                        || (!head.isBlank()
                                && !Lookalikes.standsIn(found.group(1), head)
                                && (isUnlikeWord(head) || (element && label(found.group(1)) == Label.SECRET)))
                ? value
                : null;
    }

    /** Some services take the token as the user's name. */
    private static @Nullable Span inUrl(CharSequence text, int sign) {
        int hostEnd = sign + "://".length();
        while (hostEnd < text.length() && (SecretText.inWord(text.charAt(hostEnd)) || text.charAt(hostEnd) == '.')) {
            hostEnd++;
        }
        if (text.charAt(sign + 1) == '/' && SecretText.has(text, hostEnd, "/")) {
            return null; // Most URLs have no user, and need no pattern.
        }
        Span password = group(from(IN_URL, text, sign));
        if (password == null || Lookalikes.standsIn("password", head(text, password))) {
            return null;
        }
        Span user = SecretShapes.at(text, sign + "://".length());
        return user == null ? password : new Span(user.start(), Math.max(user.end(), password.end()));
    }

    private static int nameEnd(CharSequence text, int sign) {
        int end = sign;
        while (end > 0 && sign - end < 16 && closesName(text.charAt(end - 1))) {
            end--;
        }
        return SecretText.has(text, end - 3, "%5D") ? end - 3 : end;
    }

    private static boolean closesName(char c) {
        return c == ' ' || c == '"' || c == '\'' || c == '\\' || c == ']';
    }

    private Label label(String name) {
        Label known = labels.get(name);
        if (known != null) {
            return known;
        }
        if (labels.size() > MOST_REMEMBERED) {
            labels.clear();
        }
        return labels.computeIfAbsent(name, _ -> {
            String lower = name.toLowerCase(Locale.ROOT);
            if (lower.endsWith("authorization")) {
                return Label.AUTHORIZATION;
            }
            if (lower.endsWith("cookie")) {
                return Label.COOKIE;
            }
            if (!namesSecret.test(name)) {
                return Label.NONE;
            }
            return lower.endsWith("token") || lower.endsWith("tokens") ? Label.TOKEN : Label.SECRET;
        });
    }

    private static @Nullable Span assigned(CharSequence text, int nameStart, int nameEnd, Label label) {
        Matcher assignment = from(ASSIGNMENT, text, nameEnd);
        if (assignment == null) {
            return null;
        }
        int start = assignment.end();
        String quote = assignment.group("quote");
        if (label == Label.COOKIE && from(COOKIE, text, start) != null) {
            return enclosed(text, start, quote);
        }
        if (label == Label.AUTHORIZATION) {
            Matcher scheme = from(CREDENTIALS, text, start);
            if (scheme != null) {
                Span token = word(text, scheme.end());
                return token == null || Lookalikes.standsIn("token", head(text, token)) ? null : token;
            }
            scheme = from(PARAMETERS, text, start);
            if (scheme != null) {
                return enclosed(text, scheme.end(), quote);
            }
        }
        // A Redis key has colons too: password:reset:7.
        String sign = assignment.group("sign");
        boolean certain = quote != null || sign.equals("=");
        if (assignment.group("closed") == null
                && (quote == null ? !certain && !sign.endsWith(" ") : Lookalikes.endsString(text, start - 1))) {
            return null;
        }
        Span value = quote == null ? word(text, start) : enclosed(text, start, quote);
        if (value == null || SecretText.isMaskAt(text, start)) {
            return value;
        }
        // A private key outlasts the word or line, and would not be known without its start.
        Span shape = SecretShapes.at(text, start);
        if (shape != null && (shape.end() > value.end() || SecretText.isMaskAt(text, shape.start()))) {
            return shape;
        }
        String head = head(text, value);
        String name = text.subSequence(nameStart, nameEnd).toString();
        if ((head.length() < LONGEST_NAME && Lookalikes.standsIn(name, head))
                || (label != Label.SECRET && (head.length() < SHORTEST_TOKEN || head.contains(" ")))) {
            return null;
        }
        // So has prose: "Wrong password: try again".
        boolean ownLine = startsLine(text, nameStart) && endsLine(text, value.end());
        return certain || ownLine || isUnlikeWord(head) ? value : null;
    }

    private static boolean isUnlikeWord(String head) {
        return head.length() >= 6 && head.chars().anyMatch(c -> isDigit((char) c)) && !Lookalikes.isExpression(head);
    }

    private static String head(CharSequence text, Span value) {
        return text.subSequence(value.start(), Math.min(value.end(), value.start() + LONGEST_NAME))
                .toString();
    }

    /** Up to the closing quote, or else the end of the line. SQL escapes a quote by doubling it. */
    private static @Nullable Span enclosed(CharSequence text, int start, @Nullable String quote) {
        int end = start;
        while (!endsLine(text, end)) {
            if (quote == null || !SecretText.has(text, end, quote)) {
                end += text.charAt(end) == '\\' && !endsLine(text, end + 1) ? 2 : 1;
            } else if (SecretText.has(text, end + quote.length(), quote)) {
                end += 2 * quote.length();
            } else {
                break;
            }
        }
        return end > start ? new Span(start, end) : null;
    }

    private static @Nullable Span word(CharSequence text, int start) {
        int end = start;
        while (end < text.length() && text.charAt(end) > ' ' && "&;\"'".indexOf(text.charAt(end)) < 0) {
            end++;
        }
        if (end - start > 2 && (SecretText.has(text, end - 2, "):") || SecretText.has(text, end - 2, "`."))) {
            end--;
        }
        while (end > start && ",)]}`\\".indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        return end > start ? new Span(start, end) : null;
    }

    private static boolean startsLine(CharSequence text, int at) {
        int start = at;
        while (start > 0 && at - start < LONGEST_NAME && text.charAt(start - 1) == ' ') {
            start--;
        }
        return start == 0 || text.charAt(start - 1) == '\n';
    }

    private static boolean endsLine(CharSequence text, int at) {
        return at == text.length() || text.charAt(at) == '\n' || text.charAt(at) == '\r';
    }

    private static boolean isDigit(char c) {
        return c >= '0' && c <= '9';
    }

    private static @Nullable Matcher from(Pattern pattern, CharSequence text, int at) {
        Matcher matcher = pattern.matcher(text).region(at, text.length());
        return matcher.lookingAt() ? matcher : null;
    }

    private static @Nullable Span group(@Nullable Matcher match) {
        return match == null ? null : new Span(match.start(1), match.end(1));
    }
}

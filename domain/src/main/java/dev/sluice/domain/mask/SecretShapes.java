package dev.sluice.domain.mask;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Secrets that announce themselves with a fixed start. Randomness alone is never a sign, so UUIDs, commit ids and
 * checksums stay. The start stays too: it tells the kind of secret, and lets a write that holds it masked be recognised.
 */
final class SecretShapes {
    /** What stands where a secret has been masked already. */
    static final String STARS = "\\*{3,}+(?![A-Za-z0-9])";

    /** To keep the work linear, a pattern fails within a fixed distance, or within a word that no other try enters. */
    private static final List<Shape> SHAPES = Stream.of(
                    // Password hashes: crypt(3), phpass, PHC strings, Django, Werkzeug, PostgreSQL, LDAP, ASP.NET.
                    shapes("$2a$ $2b$ $2x$ $2y$ $1$ $5$ $6$ $7$ $y$ $apr1$ $P$ $H$ $S$", "[\\w./=$]{20,}+"),
                    shapes("$argon2id$ $argon2i$ $argon2d$ $scrypt$ $pbkdf2", "[\\w./+=$,-]{20,}+"),
                    shapes("pbkdf2_sha256$ pbkdf2_sha1$ scrypt$ pbkdf2: scrypt: SCRAM-SHA-256$", "[\\w./+=$:]{32,}+"),
                    shapes("{SSHA} {SSHA256} {SSHA512} AQAAAAEAA AQAAAAIAAYag", "[\\w/+=]{28,}+"),
                    // A JWT starts with {" in base64.
                    shapes("eyJ", "[\\w-]{8,}+=*+\\.[\\w-]*+=*+\\.[\\w.-]*+"),
                    shapes("Bearer", " ", "(?=[\\w.~+/-]{0,40}?\\d)[\\w.~+/-]{20,}+=*+"),
                    shapes(
                            "-----BEGIN",
                            "[A-Z0-9 ]{1,24}PRIVATE KEY(?: BLOCK)?-----",
                            "(?s)(?=.{0,160}?[A-Za-z0-9+/]{32}).+?(?=-----END|\\z)"),
                    // GitHub, npm, Hugging Face, Stripe, Shopify, DigitalOcean.
                    shapes("ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", "\\w{30,}+"),
                    shapes("npm_ hf_ shpat_ shpca_ shppa_ shpua_ shpss_ dop_v1_ doo_v1_ dor_v1_", "[A-Za-z0-9]{30,}+"),
                    shapes("sk_live_ sk_test_ rk_live_ rk_test_ whsec_", "[A-Za-z0-9+/=]{20,}+"),
                    // GitLab, Slack, Discord, Google, PyPI, Vault, SendGrid, AWS.
                    shapes("glpat- gldt- glrt- glptt- gloas- glcbt- ya29.", "[\\w.-]{20,}+"),
                    shapes("xoxb- xoxp- xoxc- xoxe- xapp- hooks.slack.com/services/", "[\\w/-]{20,}+"),
                    shapes("discord.com/api/webhooks/ discordapp.com/api/webhooks/", "[\\w/-]{40,}+"),
                    shapes("AIza GOCSPX- pypi-AgE hvs. hvb.", "[\\w-]{24,}+"),
                    shapes("SG.", "[\\w-]{22}\\.[\\w-]{43,}+"),
                    shapes("AKIA", "[A-Z2-7]{16}(?![A-Za-z0-9])"),
                    // OpenAI and Anthropic. A slug that starts the same way has no capital.
                    shapes("sk-", "(?=[\\w-]{0,40}?[A-Z])[\\w-]{32,}+"))
            .flatMap(List::stream)
            .toList();

    /** Asked at every word of every answer, so it goes by the first character, and then by a hash of three. */
    private static final boolean[] FIRSTS = new boolean[256];

    private static final Shape[][] BY_OPENING = new Shape[1 << 12][];

    static {
        Arrays.fill(BY_OPENING, new Shape[0]);
        SHAPES.forEach(shape -> FIRSTS[shape.start().charAt(0)] = true);
        SHAPES.stream()
                .collect(Collectors.groupingBy(shape -> opening(shape.start(), 0)))
                .forEach((opening, shapes) -> BY_OPENING[opening] = shapes.toArray(Shape[]::new));
    }

    private record Shape(String start, Pattern rest) {}

    private SecretShapes() {}

    /** The secret part of a shape that starts here. */
    static SecretText.@Nullable Span at(CharSequence text, int at) {
        if (at + 2 >= text.length()) {
            return null;
        }
        for (Shape shape : BY_OPENING[opening(text, at)]) {
            if (SecretText.has(text, at, shape.start())) {
                Matcher rest =
                        shape.rest().matcher(text).region(at + shape.start().length(), text.length());
                if (rest.lookingAt()) {
                    return new SecretText.Span(rest.start(1), rest.end(1));
                }
            }
        }
        return null;
    }

    static boolean mayStartWith(byte first) {
        return FIRSTS[first & 0xFF];
    }

    static boolean mayStart(byte[] text, int at) {
        return at + 2 < text.length && BY_OPENING[hash(text[at], text[at + 1], text[at + 2])].length > 0;
    }

    private static int opening(CharSequence text, int at) {
        return hash(text.charAt(at), text.charAt(at + 1), text.charAt(at + 2));
    }

    private static int hash(int first, int second, int third) {
        return (first * 1_129 + second * 97 + third) & (BY_OPENING.length - 1);
    }

    private static List<Shape> shapes(String starts, String secret) {
        return shapes(starts, "", secret);
    }

    private static List<Shape> shapes(String starts, String lead, String secret) {
        Pattern rest = Pattern.compile(lead + "(" + STARS + "|" + secret + ")");
        return Stream.of(starts.split(" ")).map(start -> new Shape(start, rest)).toList();
    }
}

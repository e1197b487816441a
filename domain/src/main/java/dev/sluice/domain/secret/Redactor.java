package dev.sluice.domain.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.connection.Endpoint;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Removes one connection's password, hosts and user from text that a driver or a server wrote.
 *
 * <p>Hiding too much also tells: {@code <hidden> authentication failed} gives away a password that is an ordinary word.
 */
public final class Redactor {
    private static final String HIDDEN = "<hidden>";
    private static final int UNGUESSABLE_LENGTH = 12;
    private static final Pattern COULD_BE_PROSE = Pattern.compile("\\p{L}{1,11}|.{1,5}");

    /** As in {@code role "app"}, MySQL's {@code user 'app'@'db'} and OpenSearch's {@code User [name=app}. */
    private static final String AFTER_ACCOUNT_LEAD_IN = "(?<=(?i:\\b(user|role) |@|\\[name=)['\"`\\[]?)";

    private final Endpoint endpoint;
    private final Set<String> passwords = ConcurrentHashMap.newKeySet();

    public Redactor(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    public void hide(Secret password) {
        passwords.add(password.reveal());
        passwords.add(URLEncoder.encode(password.reveal(), UTF_8));
    }

    /** For a failure to connect, whose text holds nothing of the caller's. */
    public String connectionError(String text) {
        String safe = replace(
                text,
                passwords.stream(),
                password -> COULD_BE_PROSE.matcher(password).matches()
                        ? "(?<=['\"`=:]|(?i:password:? ))" + word(password)
                        : Pattern.quote(password));
        // A host is often named for its engine, and so like the URL scheme in a piece of advice.
        return replace(safe, names(), name -> word(name) + "(?!://)");
    }

    /**
     * For a server's answer to a statement. It may name a table that is called like the user. It may also echo the
     * caller's text, where hiding a short password would confirm a guess.
     */
    public String statementError(String text) {
        String safe = replace(
                text, passwords.stream().filter(password -> password.length() >= UNGUESSABLE_LENGTH), Pattern::quote);
        return replace(safe, names(), name -> name.matches("\\w+") ? AFTER_ACCOUNT_LEAD_IN + word(name) : word(name));
    }

    private Stream<String> names() {
        return Stream.concat(
                        endpoint.hosts().stream().map(Endpoint.Host::name),
                        Stream.of(endpoint.hostaddr(), endpoint.user()))
                .filter(Objects::nonNull);
    }

    /** Longest first, so that a user's name inside a host's does not leave the rest of that behind. */
    private static String replace(String text, Stream<String> secrets, UnaryOperator<String> pattern) {
        String safe = text;
        for (String secret : secrets.filter(secret -> !secret.isEmpty() && text.contains(secret))
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList()) {
            safe = safe.replaceAll(pattern.apply(secret), HIDDEN);
        }
        return safe;
    }

    private static String word(String text) {
        return "(?<!\\w)" + Pattern.quote(text) + "(?!\\w)";
    }
}

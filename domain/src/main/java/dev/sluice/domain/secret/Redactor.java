package dev.sluice.domain.secret;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.domain.connection.Endpoint;
import java.net.URLEncoder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Removes passwords, hosts and user names from text that a driver or a server wrote. */
public final class Redactor {
    /** A shorter password is replaced only as a whole word, or its letters would vanish from every message. */
    private static final int DISTINCTIVE_LENGTH = 6;

    private final Map<String, Boolean> wholeWordOnly = new ConcurrentHashMap<>();

    public Redactor() {}

    public void hide(Secret secret) {
        String text = secret.reveal();
        if (!text.isEmpty()) {
            wholeWordOnly.put(text, text.length() < DISTINCTIVE_LENGTH);
            wholeWordOnly.put(URLEncoder.encode(text, UTF_8), text.length() < DISTINCTIVE_LENGTH);
        }
    }

    /** Hides the hosts and the user. */
    public void hide(Endpoint endpoint) {
        endpoint.hosts().forEach(host -> hideName(host.name()));
        hideName(endpoint.hostaddr());
        hideName(endpoint.user());
    }

    private void hideName(@Nullable String hostOrUser) {
        if (hostOrUser != null && !hostOrUser.isEmpty()) {
            wholeWordOnly.putIfAbsent(hostOrUser, true);
        }
    }

    public String redact(String text) {
        // Longest first, so that a user name inside a password does not leave the rest of it behind.
        List<String> found = wholeWordOnly.keySet().stream()
                .filter(text::contains)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        String redacted = text;
        for (String hidden : found) {
            String quoted = Pattern.quote(hidden);
            String pattern = wholeWordOnly.getOrDefault(hidden, false) ? "(?<!\\w)" + quoted + "(?!\\w)" : quoted;
            redacted = redacted.replaceAll(pattern, "<hidden>");
        }
        return redacted;
    }
}

package dev.sluice.bootstrap.config.url;

import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.SshHost;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads {@code user@host:port}. */
public final class SshDestination {
    public static final String FORM = "a host from ssh's config, or user@host:port, with no options or password";

    /** No name starts like an option, or means anything to the shell that ssh pastes it into for a ProxyCommand. */
    private static final Pattern DESTINATION = Pattern.compile("(?:ssh://)?(?:(?<user>\\w[\\w.@+-]{0,254})@)?"
            + "(?:(?<name>\\w[\\w.+-]{0,254})|\\[(?<ipv6>[\\p{XDigit}:.]{2,45})])(?::(?<port>[1-9][0-9]{0,4}))?");

    private SshDestination() {}

    /** Empty unless the text has that {@link #FORM}. */
    public static Optional<SshHost> parse(String text, @Nullable String config) {
        Matcher parts = DESTINATION.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        Integer port = parts.group("port") == null ? null : Integer.valueOf(parts.group("port"));
        String name = parts.group(parts.group("name") == null ? "ipv6" : "name");
        return port != null && port > 65_535
                ? Optional.empty()
                : Optional.of(new SshHost(parts.group("user"), new Endpoint.Host(name, port), config));
    }
}

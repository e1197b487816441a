package dev.sluice.bootstrap.config;

import dev.sluice.bootstrap.config.url.SshDestination;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.SshHost;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads {@code ssh} and {@code ssh_config}. */
final class SshReader {
    private SshReader() {}

    static @Nullable SshHost read(Section section, ConfigSource source) {
        String destination = section.string("ssh");
        String written = section.string("ssh_config");
        String config = written == null ? null : source.locate(written);
        if (config != null && !section.has("ssh")) {
            section.mistake("ssh_config", "ssh_config needs ssh, which names the host to go through. Add it.");
        }
        if (destination == null) {
            return null;
        }
        Optional<SshHost> ssh = SshDestination.parse(destination, config);
        if (ssh.isEmpty()) {
            section.mistake("ssh", "ssh must be " + SshDestination.FORM + ". Keys and jump hosts go in ssh's config.");
        }
        return ssh.orElse(null);
    }

    /** Why no tunnel can lead to the endpoint, if none can. */
    static Optional<String> objectionTo(Endpoint endpoint) {
        if (!endpoint.engine().has(Capability.SSH)) {
            return Optional.of(endpoint.engine().title() + " cannot be reached through SSH. Remove ssh.");
        }
        if (endpoint.srv() || endpoint.hosts().size() != 1) {
            return Optional.of("an SSH tunnel leads to one address, and the URL names a cluster. Name one server.");
        }
        return Optional.empty();
    }
}

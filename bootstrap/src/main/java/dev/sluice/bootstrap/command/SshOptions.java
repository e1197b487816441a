package dev.sluice.bootstrap.command;

import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.config.url.ConnectionUrl;
import dev.sluice.bootstrap.config.url.SshDestination;
import dev.sluice.bootstrap.setup.Questions;
import dev.sluice.domain.connection.SshHost;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that send a new connection through SSH. */
final class SshOptions {
    @Option(
            names = "--ssh",
            paramLabel = "HOST",
            description = "Reach the database through this host of your ssh config, or user@host:port.")
    private @Nullable String destination;

    @Option(names = "--ssh-config", paramLabel = "FILE", description = "The ssh config (default: ~/.ssh/config).")
    private @Nullable String config;

    ConnectionUrl applyTo(ConnectionUrl url, ConfigSource source) {
        if (config != null && destination == null) {
            throw new Questions.BadAnswer("--ssh-config needs --ssh, which names the host to go through.");
        }
        if (config != null && !Files.isRegularFile(source.fromHere(config))) {
            throw new Questions.BadAnswer("--ssh-config names no file: " + source.fromHere(config) + ".");
        }
        if (destination == null) {
            return url;
        }
        SshHost ssh = SshDestination.parse(
                        destination,
                        config == null ? null : source.fromHere(config).toString())
                .orElseThrow(() -> new Questions.BadAnswer("--ssh takes " + SshDestination.FORM + "."));
        return new ConnectionUrl(url.endpoint().through(ssh), url.password(), url.setAside());
    }
}

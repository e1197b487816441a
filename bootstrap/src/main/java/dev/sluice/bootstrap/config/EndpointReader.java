package dev.sluice.bootstrap.config;

import dev.sluice.application.spi.EnginePlugin;
import dev.sluice.application.spi.Engines;
import dev.sluice.bootstrap.config.url.BadUrl;
import dev.sluice.bootstrap.config.url.ConnectionUrl;
import dev.sluice.domain.connection.Capability;
import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.SshHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Turns a URL into an endpoint that its engine's adapter accepts, and whose files exist. */
record EndpointReader(ConfigSource source, Engines engines, Mistakes mistakes) {

    private static final Pattern OPTION_AFTER_PASSWORD = Pattern.compile("(?i)[?&;:](?:password|pwd)=[^&;]*+[&;].");

    /** Null if the URL cannot be read at all. */
    @Nullable
    ConnectionUrl read(String text, Mistakes.Place place) {
        return read(text, null, null, place);
    }

    /** Reads a table's {@code url}, with the keys that add to it. Null too if it has none. */
    @Nullable
    ConnectionUrl read(Section section) {
        String text = section.string("url");
        String user = section.string("user");
        SshHost ssh = SshReader.read(section, source);
        checkFile("ssh_config", ssh == null ? null : ssh.config(), section.at("ssh_config"));
        return text == null ? null : read(text, user, ssh, section.at("url"));
    }

    private @Nullable ConnectionUrl read(
            String text, @Nullable String user, @Nullable SshHost ssh, Mistakes.Place place) {
        ConnectionUrl url;
        try {
            url = ConnectionUrl.parse(text, engines, source::locate);
        } catch (BadUrl e) {
            mistakes.add(place, "the URL " + e.getMessage() + ".");
            return null;
        }
        Endpoint endpoint = (user == null ? url.endpoint() : withUser(url.endpoint(), user, place)).through(ssh);
        if (ssh != null) {
            SshReader.objectionTo(endpoint).ifPresent(objection -> mistakes.add(place, objection));
        }
        if (endpoint.engine().has(Capability.FILE)) {
            checkFile("the " + endpoint.engine().title() + " file", endpoint.database(), place);
        }
        checkFile("sslrootcert", endpoint.tls().rootCert(), place);
        checkFile("sslcert", endpoint.tls().cert(), place);
        checkFile("sslkey", endpoint.tls().key(), place);
        EnginePlugin plugin = engines.pluginOf(endpoint.engine());
        GovernedOptions.Sorted sorted = GovernedOptions.setAside(endpoint, plugin);
        List<String> refused = plugin.mistakesIn(sorted.endpoint());
        if (!refused.isEmpty() && OPTION_AFTER_PASSWORD.matcher(text).find()) {
            refused = List.of("the URL has an option that cannot be applied. It is not named here, since it may be the"
                    + " rest of the password before it. Move the password to the password key.");
        }
        refused.forEach(mistake -> mistakes.add(place, mistake));
        return new ConnectionUrl(sorted.endpoint(), url.password(), sorted.setAside());
    }

    private Endpoint withUser(Endpoint url, String user, Mistakes.Place place) {
        if (url.user() != null && !url.user().equals(user)) {
            mistakes.add(place, "the URL and the user key name different users. Keep one.");
        }
        return new Endpoint(
                url.engine(), url.hosts(), url.srv(), url.database(), user, url.tls(), url.hostaddr(), url.options());
    }

    private void checkFile(String what, @Nullable String file, Mistakes.Place place) {
        if (file == null || Files.isRegularFile(Path.of(file))) {
            return;
        }
        // A path with these characters may be the tail of a broken URL, password and all.
        String shown = file.contains("@") || file.contains("=") ? "" : " " + file;
        mistakes.addMissing(
                place,
                what + shown + " does not exist. "
                        + (Path.of(file).isAbsolute()
                                ? "Sluice never creates it, and a relative path starts from the config's folder."
                                : "That is a Windows path: write it as this system sees it, such as /mnt/d/... under WSL."));
    }
}

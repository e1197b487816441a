package dev.sluice.bootstrap.config;

import dev.sluice.adapter.common.oidc.OidcSettings;
import dev.sluice.domain.secret.Secret;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads {@code [server]} and {@code [server.oidc]}. */
final class ServerReader {
    static final List<String> KEYS = List.of(
            "listen",
            "public_url",
            "tls_cert",
            "tls_key",
            "auditors",
            "notify_url",
            "requests_per_minute",
            "max_open_calls",
            "max_request_kb",
            "oidc");
    static final List<String> OIDC_KEYS =
            List.of("issuer", "audience", "name_claim", "groups_claim", "scopes", "client_id", "client_secret");

    private final Section server;
    private final PeopleReader people;
    private final ConfigSource source;
    private final Variables variables;

    private ServerReader(Section root, ConfigSource source, Variables variables) {
        this.server = root.section("server").withOnly(KEYS);
        this.people = new PeopleReader(root);
        this.source = source;
        this.variables = variables;
    }

    static ServerConfig read(Section root, ConfigSource source, Variables variables) {
        return root.has("server") ? new ServerReader(root, source, variables).read() : ServerConfig.STANDARD;
    }

    /** As a browser writes it in an {@code Origin} header: in lower case, and without its scheme's usual port. */
    static URI origin(URI url) {
        String text = (url.getScheme() + "://" + url.getRawAuthority()).toLowerCase(Locale.ROOT);
        return URI.create(text.replaceFirst(text.startsWith("https") ? ":443$" : ":80$", ""));
    }

    private ServerConfig read() {
        ServerConfig standard = ServerConfig.STANDARD;
        URI listen = listen();
        URI publicUrl = publicUrl();
        Path cert = file("tls_cert");
        if (server.has("tls_cert") != server.has("tls_key")) {
            server.mistake(
                    cert == null ? "tls_key" : "tls_cert", "tls_cert and tls_key go together. Give both, or neither.");
        }
        boolean behindHttps = publicUrl != null && publicUrl.getScheme().equals("https");
        if (!isLoopback(listen) && !behindHttps && !server.has("tls_cert")) {
            server.mistake(
                    "listen",
                    "tokens and data would cross the network unencrypted. Give tls_cert and tls_key, or"
                            + " the https public_url of a proxy that holds the certificate.");
        } else if (!server.has("public_url") && listen.getHost().matches("0\\.0\\.0\\.0|\\[::]")) {
            server.mistake(
                    "listen",
                    "links cannot name every address at once. Add public_url, as in"
                            + " \"https://sluice.example.com\".");
        }
        return new ServerConfig(
                true,
                listen.getHost(),
                listen.getPort(),
                publicUrl,
                cert,
                file("tls_key"),
                people.people(server, "auditors"),
                secureUrl(server, "notify_url") == null ? null : secret(server, "notify_url"),
                server.has("oidc") ? oidc(server.section("oidc").withOnly(OIDC_KEYS)) : null,
                server.number("requests_per_minute", 1, 100_000_000, standard.requestsPerMinute()),
                server.number("max_open_calls", 1, 10_000, standard.maxOpenCalls()),
                server.number("max_request_kb", 16, 4_096, standard.maxRequestKilobytes()));
    }

    private URI listen() {
        String text = server.string("listen");
        URI address = text == null ? null : parsed("tcp://" + text.strip());
        if (address != null
                && address.getPort() >= 0
                && address.getPort() <= 65_535
                && address.getRawPath().isEmpty()) {
            return address;
        }
        if (text != null) {
            server.mistake(
                    "listen", "listen must be an address and a port, as in \"127.0.0.1:8750\" or \"0.0.0.0:8750\".");
        }
        return URI.create("tcp://" + ServerConfig.STANDARD.host() + ":" + ServerConfig.STANDARD.port());
    }

    private @Nullable URI publicUrl() {
        URI url = secureUrl(server, "public_url");
        if (url != null && (url.getRawPath().length() > 1 || url.getRawQuery() != null)) {
            server.mistake(
                    "public_url",
                    "public_url has a path, and Sluice needs a host name to itself. Write \"" + origin(url)
                            + "\"; clients add /mcp.");
        }
        return url == null ? null : origin(url);
    }

    private OidcSettings oidc(Section oidc) {
        for (String key : List.of("issuer", "audience")) {
            if (!oidc.has(key) || "".equals(oidc.string(key))) {
                oidc.mistake(key, "[server.oidc] needs " + key + ", which every token is checked against.");
            }
        }
        String audience = Objects.requireNonNullElse(oidc.string("audience"), "");
        String clientId = oidc.string("client_id");
        if (audience.equals(clientId)) {
            oidc.mistake(
                    "client_id",
                    "client_id is also the audience, so the console's ID tokens would pass as access"
                            + " tokens. Register the console as a client of its own.");
        }
        if (oidc.has("client_secret") && !oidc.has("client_id")) {
            oidc.mistake("client_secret", "client_secret needs the client_id that it belongs to.");
        }
        List<String> scopes = oidc.strings("scopes");
        if (!scopes.stream().allMatch(scope -> scope.matches("[!#-\\[\\]-~]+"))) {
            oidc.mistake("scopes", "give each scope its own quotes, with no space, as in [\"profile\", \"groups\"].");
        }
        return new OidcSettings(
                Objects.toString(secureUrl(oidc, "issuer"), ""),
                audience,
                Objects.requireNonNullElse(oidc.string("name_claim"), "preferred_username"),
                Objects.requireNonNullElse(oidc.string("groups_claim"), "groups"),
                scopes,
                clientId,
                secret(oidc, "client_secret"));
    }

    private @Nullable Secret secret(Section section, String key) {
        Variables.Text text = section.text(key);
        if (text == null) {
            return null;
        }
        variables.holdsPassword(text);
        if (text.value().equals(section.raw(key))) {
            section.holdsPasswordAt(key);
        }
        return new Secret(text.value().strip());
    }

    private @Nullable Path file(String key) {
        String path = server.string(key);
        return path == null ? null : Path.of(source.locate(path));
    }

    private static @Nullable URI secureUrl(Section section, String key) {
        String text = section.string(key);
        URI url = text == null ? null : parsed(text.strip());
        if (url != null && ("https".equals(url.getScheme()) || ("http".equals(url.getScheme()) && isLoopback(url)))) {
            return url;
        }
        if (text != null) {
            section.mistake(key, key + " must be a URL that starts with https://, or with http:// on this machine.");
        }
        return null;
    }

    private static @Nullable URI parsed(String text) {
        try {
            URI url = new URI(text);
            return url.getHost() == null || url.getRawUserInfo() != null ? null : url;
        } catch (URISyntaxException _) {
            return null;
        }
    }

    /** By its look alone, since a name may resolve differently later. */
    private static boolean isLoopback(URI url) {
        return url.getHost().matches("(?i)localhost|127(\\.[0-9]+){3}|\\[::1]");
    }
}

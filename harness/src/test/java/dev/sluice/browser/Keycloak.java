package dev.sluice.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Await;
import dev.sluice.testing.LocalServer;
import dev.sluice.testing.SharedServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;

/** A real Keycloak with the realm of {@code realm.json}. It goes by another name than Sluice, so the two are different sites. */
final class Keycloak {
    static final String PASSWORD = "trial";

    private final LocalServer server = new LocalServer().env("JAVA_HOME", System.getProperty("java.home"));

    Keycloak(Path archive, String sluiceOrigin) throws IOException {
        server.prepare("tar", "-xzf", archive, "--strip-components=1");
        Files.createDirectories(server.folder().resolve("data/import"));
        try (InputStream realm = Keycloak.class.getResourceAsStream("/browser/realm.json")) {
            server.write(
                    "data/import/realm.json", new String(realm.readAllBytes(), UTF_8).replace("ORIGIN", sluiceOrigin));
        }
        // It would look for SSSD on the system's message bus.
        server.env("DBUS_SYSTEM_BUS_ADDRESS", "unix:path=" + server.folder().resolve("no-bus"))
                .env("JAVA_OPTS_APPEND", "-XX:TieredStopAtLevel=1")
                .start(
                        server.folder().resolve("bin/kc.sh"),
                        "start-dev",
                        "--http-host=127.0.0.1",
                        "--http-port=" + server.port(),
                        "--cache=local",
                        "--import-realm");
        Await.until(
                "Keycloak's realm",
                Duration.ofMinutes(5),
                () -> SharedServer.send(HttpRequest.newBuilder(URI.create(issuer())))
                                .statusCode()
                        == 200);
    }

    String issuer() {
        return "http://localhost:" + server.port() + "/realms/team";
    }

    /** What this person's agent would hold after its own login. */
    String accessToken(String user) {
        String form = "grant_type=password&client_id=agent&username=" + user + "&password=" + PASSWORD;
        return Answer.parse(SharedServer.send(
                                HttpRequest.newBuilder(URI.create(issuer() + "/protocol/openid-connect/token"))
                                        .header("Content-Type", "application/x-www-form-urlencoded")
                                        .POST(HttpRequest.BodyPublishers.ofString(form)))
                        .body())
                .required("access_token")
                .asString();
    }
}

package dev.sluice.bootstrap.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerConfigTest {
    @TempDir
    private Path folder;

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            auditors = []                                                     => http://127.0.0.1:8750
            listen = "[::1]:9000"                                             => http://[::1]:9000
            listen = "0.0.0.0:80"; public_url = "https://DB.example.com:443/" => https://db.example.com
            listen = "db.example.com:8443"; tls_cert = "c"; tls_key = "k"     => https://db.example.com:8443
            """)
    void theOriginIsAsABrowserWritesIt(String lines, String origin) {
        ServerConfig server = home(lines).load().server();
        assertThat(server.origin(server.port())).hasToString(origin);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", textBlock = """
            listen = "0.0.0.0:8750"                                              => unencrypted
            listen = "127.0.0.1.example.com:8750"                                => unencrypted
            listen = "10.0.0.5:8750"; public_url = "http://localhost:8750"       => unencrypted
            listen = "[::]:8750"; tls_cert = "c"; tls_key = "k"                  => Add public_url
            listen = "8750"                                                      => an address and a port
            listen = "http://127.0.0.1:8750"                                     => an address and a port
            listen = "127.0.0.1:87500"                                           => an address and a port
            tls_cert = "c"                                                       => go together
            public_url = "http://db.example.com"                                 => starts with https://
            public_url = "https://db.example.com/mcp"                            => Write "https://db.example.com"
            notify_url = "hooks.example.com/x"                                   => starts with https://
            max_open_calls = 0                                                   => from 1 to
            port = 8750                                                          => unknown key
            oidc = { issuer = "https://id.example.com" }                         => needs audience
            oidc = { issuer = "http://id.example.com", audience = "a" }          => starts with https://
            oidc = { issuer = "https://id.example.com", audience = "a", client_id = "a" }     => of its own
            oidc = { issuer = "https://id.example.com", audience = "a", client_secret = "s" } => needs the client_id
            oidc = { issuer = "https://id.example.com", audience = "a", scopes = ["a b"] }    => its own quotes
            """)
    void aMistakeIsNamed(String lines, String expected) {
        assertThat(home(lines).mistake()).contains(expected);
    }

    @Test
    void whatARunningServerCannotTakeOnNeedsARestart() {
        String oidc =
                "oidc = { issuer = \"https://id.example.com\", audience = \"a\", client_id = \"c\", client_secret = \"s\" }";
        ServerConfig running = home(oidc).load().server();

        running.requireNoRestartFor(home(oidc + "; auditors = [\"ana\"]").load().server());
        for (String next : List.of("", oidc.replace("\"s\"", "\"t\""), oidc + "; listen = \"127.0.0.1:1\"")) {
            assertThatThrownBy(
                            () -> running.requireNoRestartFor(home(next).load().server()))
                    .hasMessageContaining("Restart");
        }
    }

    @Test
    void aWebhookIsASecret() {
        String config = Home.SHOP + "[server]\nnotify_url = \"https://hooks.example.com/T0/planted\"";
        assertThat(new Home(folder).config(config).load().server().toString()).doesNotContain("planted");
        assertThat(new Home(folder).write("config.toml", config, "rw-r--r--").mistake())
                .contains("chmod 600");
    }

    private Home home(String lines) {
        return new Home(folder).config(Home.SHOP + "[server]\n" + lines.replace("; ", "\n"));
    }
}

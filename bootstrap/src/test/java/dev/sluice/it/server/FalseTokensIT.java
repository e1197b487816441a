package dev.sluice.it.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Backend;
import dev.sluice.testing.SharedServer;
import dev.sluice.testing.Sluice;
import dev.sluice.testing.TinyProvider;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.Date;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Everyone here has one address, as behind a proxy. */
class FalseTokensIT {
    @Test
    void theyAreLimitedAndLockNobodyOut() {
        try (TinyProvider provider = new TinyProvider();
                SharedServer server = new SharedServer(Sluice.with(SharedServer.TABLE + "requests_per_minute = 1\n"
                        + provider.table() + Backend.SQLITE.newDatabase().config("shop", "dev", "read")
                        + "who = [\"ana\", \"token:ci\"]\n"))) {
            String issued = server.token("ci");
            String expired = provider.sign(provider.claims("ana").expirationTime(Date.from(Instant.EPOCH)));
            assertThat(ping(server, "sluice_0").statusCode()).isEqualTo(401);

            // A minute may end between two tries.
            HttpResponse<String> limited = Stream.of("sluice_1", "no.such.jwt", "sluice_2")
                    .map(token -> ping(server, token))
                    .filter(response -> response.statusCode() == 429)
                    .findFirst()
                    .orElseThrow();

            assertThat(limited.headers().firstValue("Retry-After")).isPresent();
            assertThat(ping(server, issued).statusCode()).isEqualTo(200);
            assertThat(ping(server, provider.token("ana")).statusCode()).isEqualTo(200);
            assertThat(ping(server, expired).statusCode()).isEqualTo(401);
            assertThat(ping(server, null).statusCode()).isEqualTo(401);
        }
    }

    private static HttpResponse<String> ping(SharedServer server, String token) {
        return SharedServer.send(server.post(token, Rpc.request(1, "ping", "")));
    }
}

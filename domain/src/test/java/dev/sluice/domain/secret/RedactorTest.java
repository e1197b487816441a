package dev.sluice.domain.secret;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.connection.Endpoint;
import dev.sluice.domain.connection.Engine;
import dev.sluice.domain.connection.Tls;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RedactorTest {
    private final Redactor redactor = new Redactor();

    @Test
    void hidesAPasswordAsTypedAndAsEncoded() {
        redactor.hide(new Secret("k@9:/#?%z=+ x"));
        assertThat(redactor.redact("ak@9:/#?%z=+ xb k%409%3A%2F%23%3F%25z%3D%2B+x"))
                .isEqualTo("a<hidden>b <hidden>");
    }

    @Test
    void hidesHostsAndUsersAsWholeWords() {
        redactor.hide(new Endpoint(
                Engine.MYSQL,
                List.of(new Endpoint.Host("db.internal", 3306)),
                false,
                "",
                "app",
                Tls.OFF,
                null,
                Map.of()));
        assertThat(redactor.redact("denied for 'app'@'db.internal' in application"))
                .isEqualTo("denied for '<hidden>'@'<hidden>' in application");
    }
}

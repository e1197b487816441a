package dev.sluice.adapter.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.adapter.mcp.Message;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ProtocolHeadersTest {
    @Test
    void aSessionsIdCarriesItsClientsNameInVisibleAscii() throws IOException {
        String initialize = "{\"params\":{\"clientInfo\":{\"name\":\"Ana's\\r\\n édition.2\"}}}";
        Message message = Message.read(new ByteArrayInputStream(initialize.getBytes(UTF_8)))
                .orElseThrow();

        String session = ProtocolHeaders.newSession(message);

        assertThat(session).matches("[!-~]+").isNotEqualTo(ProtocolHeaders.newSession(message));
        assertThat(ProtocolHeaders.clientIn(session)).isEqualTo("Ana's\r\n édition.2");
        assertThat(ProtocolHeaders.clientIn("made.up!")).isNull();
    }
}

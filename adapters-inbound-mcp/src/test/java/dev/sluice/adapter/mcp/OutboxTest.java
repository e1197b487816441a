package dev.sluice.adapter.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.domain.value.Value;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class OutboxTest {
    @Test
    void nothingFollowsAMessageThatFailedHalfWay() {
        ByteArrayOutputStream client = new ByteArrayOutputStream();
        AtomicInteger breaks = new AtomicInteger();
        Outbox outbox = new Outbox(client, breaks::incrementAndGet);

        outbox.send(Outbox.result(Value.of(1), Outbox.Part.of(Value.NULL)));
        outbox.send(Outbox.result(Value.of(2), _ -> {
            throw new OutOfMemoryError();
        }));
        outbox.send(Outbox.result(Value.of(3), Outbox.Part.of(Value.NULL)));

        assertThat(client.toString(UTF_8)).isEqualTo("{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":null}\n");
        assertThat(breaks).hasValue(1);
    }
}

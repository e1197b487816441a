package dev.sluice.adapter.common.ssh;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class LoopbackRelayTest {
    /** Longer than the relay's buffer. */
    private static final String GREETING = "hello ".repeat(50_000);

    private ServerSocketChannel tunnel;
    private LoopbackRelay relay;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        Path socket = folder.resolve("s");
        tunnel = ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
        relay = new LoopbackRelay(() -> socket);
        Thread.startVirtualThread(() -> {
            try (SocketChannel link = tunnel.accept()) {
                Channels.newOutputStream(link).write(GREETING.getBytes(UTF_8));
            } catch (IOException _) {
                // The test is over.
            }
        });
    }

    @AfterEach
    void stop() throws IOException {
        relay.close();
        tunnel.close();
    }

    @Test
    void carriesAllThatIsSentBeforeAClose() throws IOException {
        assertThat(heardBy()).isEqualTo(GREETING);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void turnsAnotherUserAway() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "Only root can be another user");

        assertThat(heardBy("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"))
                .isEmpty();
        assertThat(heardBy()).isEqualTo(GREETING);
    }

    /** A failure to run or to connect would be heard too. */
    private String heardBy(String... user) throws IOException {
        List<String> command = new ArrayList<>(List.of(user));
        command.addAll(List.of("bash", "--norc", "-c", "cat </dev/tcp/127.0.0.1/" + relay.port()));
        ProcessBuilder client =
                new ProcessBuilder(command).directory(Path.of("/").toFile()).redirectErrorStream(true);
        client.environment().keySet().retainAll(List.of("PATH"));
        return new String(client.start().getInputStream().readAllBytes(), UTF_8);
    }
}

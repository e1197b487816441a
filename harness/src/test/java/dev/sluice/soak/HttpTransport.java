package dev.sluice.soak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.RawSession;
import dev.sluice.testing.SharedServer;
import dev.sluice.testing.Sluice;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** A team's {@code sluice serve --http}, and one session with it. */
final class HttpTransport implements Transport {
    static final String PERSON = "soaker";

    /** Limits that the soak's calls stay under, even while they queue for a server that is down. */
    static final String TABLE = SharedServer.TABLE + "requests_per_minute = 100000\nmax_open_calls = 1000\n";

    private static final String SESSION = "Mcp-Session-Id";
    private static final String EVENT = "data: ";

    private final SharedServer shared;
    private final Consumer<String> receiver;
    private final Findings findings;
    private final String token;
    private final String session;
    private final Set<Integer> open = ConcurrentHashMap.newKeySet();

    HttpTransport(Sluice sluice, Consumer<String> receiver, Findings findings) {
        this.receiver = receiver;
        this.findings = findings;
        shared = new SharedServer(sluice, "debug");
        token = shared.token(PERSON);
        findings.plant(token);
        session = SharedServer.send(shared.post(token, RawSession.INITIALIZE))
                .headers()
                .firstValue(SESSION)
                .orElseThrow();
    }

    @Override
    public RawSession server() {
        return shared.running();
    }

    @Override
    public void send(int id, String message) {
        open.add(id);
        var _ = SharedServer.start(post(message)).thenAccept(this::receive).whenComplete((_, failure) -> {
            findings.require(failure == null, () -> "The request of call " + id + " failed: " + failure);
            open.remove(id);
        });
    }

    /** A cancellation travels apart from its call and may overtake it, so it is repeated until the call has ended. */
    @Override
    public void cancel(int id, String message) throws InterruptedException {
        while (open.contains(id)) {
            receive(SharedServer.send(post(message)));
            Thread.sleep(200);
        }
    }

    @Override
    public void reload() {
        shared.signal("HUP");
        assertThat(server().receiveLine()).isEqualTo("Reloaded the config.");
    }

    @Override
    public int finish() {
        shared.signal("TERM");
        return server().awaitExit();
    }

    private HttpRequest.Builder post(String message) {
        return shared.post(token, message).header(SESSION, session);
    }

    /** The body is one message, or a stream of events, or empty if there is nothing to answer. */
    private void receive(HttpResponse<String> response) {
        String body = response.body();
        findings.require(response.statusCode() / 100 == 2, () -> "HTTP " + response.statusCode() + ": " + body);
        body.lines()
                .map(line -> line.startsWith(EVENT) ? line.substring(EVENT.length()) : line)
                .filter(line -> line.startsWith("{"))
                .forEach(receiver);
    }
}

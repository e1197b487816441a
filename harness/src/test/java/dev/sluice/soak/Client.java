package dev.sluice.soak;

import dev.sluice.testing.Answer;
import dev.sluice.testing.Sluice;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Overlapping calls to one Sluice. Any answer that no call waits for is a fault. */
final class Client {
    /** Far past the default timeout, so that only a call that hangs is counted as unanswered. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    final Transport transport;
    private final Findings findings;
    private final Map<Integer, CompletableFuture<Answer>> unanswered = new ConcurrentHashMap<>();
    private final Map<String, Long> sent = new ConcurrentHashMap<>();
    private final AtomicInteger ids = new AtomicInteger();

    record Call(int id, CompletableFuture<Answer> answer) {
        Answer await() {
            Answer none = new Answer("unanswered: call " + id, true);
            return answer.completeOnTimeout(none, PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
        }
    }

    Client(Sluice sluice, boolean overHttp, Findings findings) {
        this.findings = findings;
        transport = overHttp
                ? new HttpTransport(sluice, this::receive, findings)
                : new StdioTransport(sluice, this::receive);
    }

    Call send(String tool, String connection, Map<String, Object> arguments) {
        Map<String, Object> all = new HashMap<>(arguments);
        all.put("connection", connection);
        Call call = new Call(ids.incrementAndGet(), new CompletableFuture<>());
        unanswered.put(call.id(), call.answer());
        sent.merge(connection, 1L, Long::sum);
        Map<String, Object> params = Map.of("name", tool, "arguments", all);
        transport.send(
                call.id(), json(Map.of("jsonrpc", "2.0", "id", call.id(), "method", "tools/call", "params", params)));
        return call;
    }

    void cancel(Call call) throws InterruptedException {
        Map<String, Object> params = Map.of("requestId", call.id());
        transport.cancel(
                call.id(), json(Map.of("jsonrpc", "2.0", "method", "notifications/cancelled", "params", params)));
    }

    /** How many calls each connection was sent. */
    Map<String, Long> sent() {
        return new TreeMap<>(sent);
    }

    private static String json(Map<String, Object> message) {
        return JsonMapper.shared().writeValueAsString(message);
    }

    private void receive(String line) {
        findings.requireNothingPlanted("an answer", line);
        JsonNode message = Answer.parse(line);
        if (message.path("method").asString("").equals("notifications/tools/list_changed")) {
            return;
        }
        CompletableFuture<Answer> waiting = unanswered.remove(message.path("id").asInt(0));
        findings.require(waiting != null && message.has("result"), () -> "A second or stray answer: " + line);
        if (waiting != null) {
            waiting.complete(new Answer(
                    message.at("/result/content/0/text").asString(""),
                    message.at("/result/isError").asBoolean(false)));
        }
    }
}

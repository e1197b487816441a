package dev.sluice.adapter.mcp.http;

import dev.sluice.application.answer.Answer;
import dev.sluice.application.port.in.Caller;
import dev.sluice.application.port.in.Connections;
import dev.sluice.application.port.in.ToolCalls;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** What Prometheus reads. No label holds a person, or anything that a caller wrote. */
public final class ServerMetrics {
    private static final Duration[] BUCKETS = IntStream.of(1, 5, 25, 100, 500, 2_500, 10_000, 60_000)
            .mapToObj(Duration::ofMillis)
            .toArray(Duration[]::new);

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<List<String>, Timer> calls = new ConcurrentHashMap<>();
    private final Map<Integer, Counter> responses = new ConcurrentHashMap<>();

    public ServerMetrics() {
        new JvmMemoryMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
    }

    /** The same calls, each timed from its arrival, so that a wait in its queue counts. */
    public ToolCalls measured(ToolCalls pipeline, Timekeeper time) {
        return new ToolCalls() {
            @Override
            public Answer answer(Request request, Caller caller) {
                Answer answer = pipeline.answer(request, caller);
                String connection = connections()
                        .seenBy(caller.identity())
                        .find(request.tool(), request.connection())
                        .map(ConnectionSpec::name)
                        .orElse("");
                return record(request.tool(), connection, answer, time.nanos() - caller.arrivedNanos());
            }

            @Override
            public Answer refuse(Tool tool, Refusal refusal, Caller caller) {
                return record(tool, "", pipeline.refuse(tool, refusal, caller), time.nanos() - caller.arrivedNanos());
            }

            @Override
            public Connections connections() {
                return pipeline.connections();
            }

            @Override
            public void catchUp() {
                pipeline.catchUp();
            }
        };
    }

    void watch(McpRoute route) {
        Gauge.builder("sluice.open.calls", route, McpRoute::openCalls)
                .description("Calls that run or wait")
                .register(registry);
    }

    void responded(int status) {
        responses
                .computeIfAbsent(
                        status,
                        _ -> Counter.builder("sluice.http.responses")
                                .description("HTTP responses, the console's too")
                                .tag("status", Integer.toString(status))
                                .register(registry))
                .increment();
    }

    String text() {
        return registry.scrape();
    }

    private Answer record(Tool tool, String connection, Answer answer, long nanos) {
        String outcome =
                answer instanceof Answer.Failure failure ? failure.code().label() : "ok";
        calls.computeIfAbsent(
                        List.of(tool.label(), connection, outcome),
                        _ -> Timer.builder("sluice.calls")
                                .description("Tool calls, from arrival to answer")
                                .tags("tool", tool.label(), "connection", connection, "outcome", outcome)
                                .serviceLevelObjectives(BUCKETS)
                                .register(registry))
                .record(nanos, TimeUnit.NANOSECONDS);
        return answer;
    }
}

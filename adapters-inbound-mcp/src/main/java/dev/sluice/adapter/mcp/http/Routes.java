package dev.sluice.adapter.mcp.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.rate.SparseWarnings;
import dev.sluice.application.port.out.Log;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.People;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Every request passes here. What is for no route of the server's own goes on to the console's pages. */
public final class Routes extends Handler.Sequence {
    private static final Duration HEARTBEAT = Duration.ofMillis(250);

    private final Set<String> origins;
    private final Bearers bearers;
    private final McpRoute mcp;
    private final ServerMetrics metrics;
    private final Supplier<People> auditors;
    private final Log log;
    private final SparseWarnings warnings;

    public Routes(
            URI origin,
            Bearers bearers,
            McpRoute mcp,
            ServerMetrics metrics,
            Supplier<People> auditors,
            List<Handler> pages,
            Log log) {
        super(pages);
        // On one machine, people type either name.
        this.origins = Set.copyOf(
                List.of(origin.toString(), origin.toString().replaceFirst("//127\\.0\\.0\\.1(?=:|$)", "//localhost")));
        this.bearers = bearers;
        this.mcp = mcp;
        this.metrics = metrics;
        this.auditors = auditors;
        this.log = log;
        this.warnings = new SparseWarnings(log);
        metrics.watch(mcp);
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) throws Exception {
        Request.addCompletionListener(request, _ -> metrics.responded(response.getStatus()));
        try {
            route(request, response, callback);
        } catch (Rejection rejection) {
            rejection.send(response, callback);
        } catch (Refusal failure) {
            // Its words may name a host, and the sender has not yet proved who they are.
            warnings.failed(failure);
            new Rejection(
                            HttpStatus.SERVICE_UNAVAILABLE_503,
                            "Sluice cannot reach its state store or its identity"
                                    + " provider, so nothing was run. Try again later. Its log has the cause.")
                    .send(response, callback);
        } catch (RuntimeException fault) {
            warnings.failed(fault);
            new Rejection(HttpStatus.INTERNAL_SERVER_ERROR_500, "The request failed in Sluice.")
                    .send(response, callback);
        }
        return true;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        getServer().getThreadPool().execute(() -> bearers.prepare(log));
        beat();
    }

    void stopCalls() {
        mcp.stop();
    }

    private void route(Request request, Response response, Callback callback) throws Exception {
        // Only a browser sends one, and a page from elsewhere has no business here.
        if (!origins.containsAll(request.getHeaders().getValuesList(HttpHeader.ORIGIN))) {
            throw new Rejection(
                    HttpStatus.FORBIDDEN_403,
                    "The request came from a page of another origin. If that is"
                            + " this server's own address, set it as public_url under [server].");
        }
        response.getHeaders().put(HttpHeader.CACHE_CONTROL, "no-store");
        switch (Request.getPathInContext(request)) {
            case McpRoute.PATH, McpRoute.PATH + "/" ->
                mcp.handle(bearers.senderOf(request), request, response, callback);
            case Bearers.METADATA_PATH, Bearers.METADATA_PATH + McpRoute.PATH ->
                JsonBody.send(HttpStatus.OK_200, JsonBody.plain(bearers.metadata()), response, callback);
            case "/healthz" -> text("text/plain", "ok\n", response, callback);
            case "/metrics" -> {
                if (!auditors.get().include(bearers.senderOf(request))) {
                    throw new Rejection(
                            HttpStatus.FORBIDDEN_403, "Metrics are for those whom auditors under [server] names.");
                }
                text("text/plain; version=0.0.4; charset=utf-8", metrics.text(), response, callback);
            }
            default -> {
                if (!super.handle(request, response, callback)) {
                    throw new Rejection(
                            HttpStatus.NOT_FOUND_404, "There is nothing here. MCP is at " + McpRoute.PATH + ".");
                }
            }
        }
    }

    private void beat() {
        getServer().getScheduler().schedule(this::beat, HEARTBEAT);
        mcp.beat();
    }

    private static void text(String type, String text, Response response, Callback callback) {
        response.getHeaders().put(HttpHeader.CONTENT_TYPE, type);
        response.write(true, UTF_8.encode(text), callback);
    }
}

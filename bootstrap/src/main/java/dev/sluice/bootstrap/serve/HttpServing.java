package dev.sluice.bootstrap.serve;

import dev.sluice.adapter.common.oidc.OidcProvider;
import dev.sluice.adapter.common.tls.TlsMaterial;
import dev.sluice.adapter.mcp.ToolEndpoint;
import dev.sluice.adapter.mcp.http.Bearers;
import dev.sluice.adapter.mcp.http.HttpListener;
import dev.sluice.adapter.mcp.http.McpRoute;
import dev.sluice.adapter.mcp.http.PersonLimits;
import dev.sluice.adapter.mcp.http.Routes;
import dev.sluice.adapter.mcp.http.ServerMetrics;
import dev.sluice.application.port.out.IssuedTokens;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigException;
import dev.sluice.bootstrap.config.ConfigLoader;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.config.ServerConfig;
import dev.sluice.bootstrap.config.SharedServerCheck;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.failure.Refusal;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.Handler;
import org.jspecify.annotations.Nullable;

/** Serves a team over HTTP until the process is told to end. */
public record HttpServing(ConfigSource source, TextLog log, Terminal terminal) {
    /** With the time to stop what outlasts it, this stays under the 30 s that Kubernetes waits before it kills. */
    private static final Duration TO_FINISH_CALLS = Duration.ofSeconds(25);

    private static final Duration TO_CLOSE_CONNECTIONS = Duration.ofSeconds(1);

    /** Returns the exit status. */
    public int run() {
        Config config = ConfigLoader.load(source);
        SharedServerCheck.require(config);
        ServerConfig server = config.server();
        HttpListener listener;
        try {
            listener = new HttpListener(server.host(), server.port(), identity(server));
        } catch (IOException e) {
            return terminal.reject("Sluice cannot listen on " + server.host() + ":" + server.port() + ": "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage() + ". Change listen under [server].");
        }
        URI origin = server.origin(listener.port());
        Wiring wiring = new Wiring(config, source, log);
        wiring.servedAt(origin);
        listener.start(routes(wiring, server, origin));

        CompletableFuture<Boolean> told = new CompletableFuture<>();
        Signals.on("TERM", () -> told.complete(true));
        Signals.on("INT", () -> told.complete(true));
        terminal.out().println("Serving " + origin + McpRoute.PATH + " on " + server.host() + ":" + listener.port());
        told.join();

        listener.drain(TO_FINISH_CALLS);
        // Closing a stalled connection can block, and the process's end closes its sockets anyway.
        CompletableFuture.runAsync(wiring::close)
                .completeOnTimeout(null, TO_CLOSE_CONNECTIONS.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        return Exit.OK;
    }

    private Routes routes(Wiring wiring, ServerConfig server, URI origin) {
        OidcProvider provider = server.oidc() == null ? null : new OidcProvider(server.oidc());
        IssuedTokens tokens = wiring.state().tokens();
        ServerMetrics metrics = new ServerMetrics();
        McpRoute mcp = new McpRoute(
                new ToolEndpoint(metrics.measured(wiring.pipeline(), wiring.time()), wiring.time(), Wiring.version()),
                new PersonLimits(
                        server.requestsPerMinute(),
                        server.maxOpenCalls(),
                        server.maxRequestKilobytes(),
                        wiring.time()::nanos));
        List<Handler> pages = List.of();
        return new Routes(origin, new Bearers(tokens, provider, origin), mcp, metrics, server::auditors, pages, log);
    }

    private static @Nullable SSLContext identity(ServerConfig server) {
        try {
            return server.tlsCert() == null || server.tlsKey() == null
                    ? null
                    : TlsMaterial.serving(server.tlsCert(), server.tlsKey());
        } catch (Refusal unusable) {
            throw new ConfigException(List.of(unusable.getMessage()));
        }
    }
}

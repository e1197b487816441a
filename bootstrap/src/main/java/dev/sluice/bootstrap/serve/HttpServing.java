package dev.sluice.bootstrap.serve;

import dev.sluice.adapter.common.oidc.OidcProvider;
import dev.sluice.adapter.common.rate.Paces;
import dev.sluice.adapter.common.tls.TlsMaterial;
import dev.sluice.adapter.mcp.ToolEndpoint;
import dev.sluice.adapter.mcp.http.Bearers;
import dev.sluice.adapter.mcp.http.HttpListener;
import dev.sluice.adapter.mcp.http.McpRoute;
import dev.sluice.adapter.mcp.http.PersonLimits;
import dev.sluice.adapter.mcp.http.Routes;
import dev.sluice.adapter.mcp.http.ServerMetrics;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigException;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.config.ServerConfig;
import dev.sluice.bootstrap.config.SharedServerCheck;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.LiveWiring;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.identity.People;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.server.Handler;
import org.jspecify.annotations.Nullable;

/** Serves a team over HTTP until the process is told to end. */
public final class HttpServing {
    /** With the time to stop what outlasts it, this stays under the 30 s that Kubernetes waits before it kills. */
    private static final Duration TO_FINISH_CALLS = Duration.ofSeconds(25);

    private static final Duration TO_CLOSE_CONNECTIONS = Duration.ofSeconds(1);

    private final TextLog log;
    private final Terminal terminal;
    private final LiveWiring live;

    /** Loads the config, or throws its mistakes. */
    public HttpServing(ConfigSource source, TextLog log, Terminal terminal) {
        this.log = log;
        this.terminal = terminal;
        AtomicReference<@Nullable ServerConfig> first = new AtomicReference<>();
        live = new LiveWiring(source, log, config -> {
            SharedServerCheck.require(config);
            var _ = identity(config.server());
            ServerConfig running = first.compareAndExchange(null, config.server());
            if (running != null) {
                running.requireNoRestartFor(config.server());
            }
        });
    }

    /** Returns the exit status. */
    public int run() {
        return run(_ -> {});
    }

    /** The same, and hands over the console once it serves. */
    public int run(Consumer<TeamConsole> onceServing) {
        ServerConfig server = live.config().server();
        HttpListener listener;
        try {
            listener = new HttpListener(
                    server.host(), server.port(), identity(server).orElse(null));
        } catch (IOException e) {
            return terminal.reject("Sluice cannot listen on " + server.host() + ":" + server.port() + ": "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage() + ". Change listen under [server].");
        }
        URI origin = server.origin(listener.port());
        live.lend(wiring -> wiring.servedAt(origin));
        TeamConsole console = TeamConsole.of(live, origin);
        listener.start(routes(server, origin, console));

        CompletableFuture<Boolean> told = new CompletableFuture<>();
        Signals.on("TERM", () -> told.complete(true));
        Signals.on("INT", () -> told.complete(true));
        if (!Signals.on("HUP", () -> reload(listener))) {
            log.warn("SIGHUP will reload nothing, since the server was started with it ignored, as by nohup.");
        }
        warnOfUnreachable();
        live.keepTrailIndexed();
        terminal.out().println("Serving " + origin + McpRoute.PATH + " on " + server.host() + ":" + listener.port());
        onceServing.accept(console);
        told.join();

        listener.drain(TO_FINISH_CALLS);
        // Closing a stalled connection can block, and the process's end closes its sockets anyway.
        CompletableFuture.runAsync(live::close)
                .completeOnTimeout(null, TO_CLOSE_CONNECTIONS.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        return Exit.OK;
    }

    private Routes routes(ServerConfig server, URI origin, TeamConsole console) {
        OidcProvider provider = server.oidc() == null ? null : new OidcProvider(server.oidc());
        ServerMetrics metrics = new ServerMetrics();
        McpRoute mcp = new McpRoute(
                new ToolEndpoint(metrics.measured(live, live.time()), live.time(), Wiring.version()),
                new PersonLimits(
                        server.requestsPerMinute(),
                        server.maxOpenCalls(),
                        server.maxRequestKilobytes(),
                        live.time()::nanos));
        Supplier<People> auditors =
                () -> live.with(wiring -> wiring.config().server().auditors());
        List<Handler> pages = List.of(console.handler(provider, server.requestsPerMinute(), log));
        Paces falseTokens = new Paces(server.requestsPerMinute(), live.time()::nanos);
        Bearers bearers = new Bearers(console.tokens(), provider, origin, falseTokens);
        return new Routes(origin, bearers, mcp, metrics, auditors, pages, log);
    }

    private synchronized void reload(HttpListener listener) {
        try {
            live.takeOver();
            identity(live.config().server()).ifPresent(listener::renew);
            warnOfUnreachable();
            terminal.out().println("Reloaded the config.");
        } catch (ConfigException mistakes) {
            log.warn("Nothing was reloaded. " + mistakes.getMessage());
        }
    }

    private void warnOfUnreachable() {
        Config config = live.config();
        config.closed().forEach((name, why) -> log.warn(name + " is closed: " + why));
        ServerDoctor.openToNobody(config).forEach(log::warn);
    }

    private static Optional<SSLContext> identity(ServerConfig server) {
        try {
            return server.tlsCert() == null || server.tlsKey() == null
                    ? Optional.empty()
                    : Optional.of(TlsMaterial.serving(server.tlsCert(), server.tlsKey()));
        } catch (Refusal unusable) {
            throw new ConfigException(List.of(unusable.getMessage()));
        }
    }
}

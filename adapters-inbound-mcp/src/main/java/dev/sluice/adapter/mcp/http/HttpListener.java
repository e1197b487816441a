package dev.sluice.adapter.mcp.http;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/** Jetty, on one port. */
public final class HttpListener {
    /** Longer than the minute for which proxies commonly keep a connection, so that they are the ones to close it. */
    private static final Duration IDLE = Duration.ofSeconds(75);

    private static final Duration TO_STOP_CALLS = Duration.ofSeconds(3);

    private final Server server = new Server();
    private final SslContextFactory.Server tls = new SslContextFactory.Server();
    private final GracefulHandler draining = new GracefulHandler();
    private final ServerConnector connector;

    /** Takes the port, and answers nothing yet. */
    public HttpListener(String host, int port, @Nullable SSLContext identity) throws IOException {
        HttpConfiguration config = new HttpConfiguration();
        config.setSendServerVersion(false);
        // A provider's token lists all of a person's groups.
        config.setRequestHeaderSize(32 << 10);
        // Jetty would keep a table of headers, tokens among them, for each connection.
        config.setHeaderCacheSize(0);
        HttpConnectionFactory http = new HttpConnectionFactory(config);
        if (identity == null) {
            connector = new ServerConnector(server, http);
        } else {
            // A health check comes by address, and not by the certificate's name.
            config.addCustomizer(new SecureRequestCustomizer(false));
            tls.setSslContext(identity);
            connector = new ServerConnector(server, tls, http);
        }
        connector.setHost(host);
        connector.setPort(port);
        connector.setIdleTimeout(IDLE.toMillis());
        connector.setAcceptQueueSize(1_024);
        server.addConnector(connector);
        connector.open();
    }

    public int port() {
        return connector.getLocalPort();
    }

    public void start(Handler routes) {
        draining.setHandler(routes);
        server.setHandler(draining);
        server.setErrorHandler((_, response, callback) -> {
            // Jetty's own page would quote the request, or an exception's message.
            new Rejection(response.getStatus(), HttpStatus.getMessage(response.getStatus()) + ".")
                    .send(response, callback);
            return true;
        });
        LifeCycle.start(server);
    }

    /** New connections get this certificate. */
    public void renew(SSLContext identity) {
        try {
            tls.reload(factory -> factory.setSslContext(identity));
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** Answers 503 to new requests, lets open calls finish, and stops those that outlast the patience. */
    public void drain(Duration patience) {
        CompletableFuture<Boolean> idle = draining.shutdown().thenApply(_ -> true);
        if (!await(idle, patience) && draining.getHandler() instanceof Routes routes) {
            routes.stopCalls();
            await(idle, TO_STOP_CALLS);
        }
    }

    private static boolean await(CompletableFuture<Boolean> done, Duration patience) {
        return done.copy()
                .completeOnTimeout(false, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
    }
}

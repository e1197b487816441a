package dev.sluice.bootstrap.serve;

import dev.sluice.adapter.common.secret.FixedPassword;
import dev.sluice.adapter.mcp.ToolEndpoint;
import dev.sluice.adapter.mcp.stdio.StdioServer;
import dev.sluice.bootstrap.config.Config;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.LiveWiring;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.bootstrap.wiring.Wiring;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Tool;
import java.io.IOException;

/** Serves MCP on the standard streams until the client has gone. */
public record Serving(ConfigSource source, TextLog log, Terminal terminal) {
    /** Returns the exit status. The connections close as the process ends. */
    public int run() {
        LiveWiring wiring = new LiveWiring(source, log);
        Config config = wiring.config();
        config.closed().forEach((name, why) -> log.warn(name + " is closed: " + why));
        connectEarly(config, wiring);
        Thread.ofPlatform().name("watch").daemon().start(() -> {
            wiring.with(Wiring::exports).prune();
            wiring.watch();
        });
        StdioServer server = new StdioServer(
                new ToolEndpoint(wiring, wiring.time(), Wiring.version()), terminal.rawOut(), ProcessLifetime::end);
        ProcessLifetime.bind(server, wiring);
        log.info("Serving " + config.connections().size() + " connections.");
        try {
            server.serve(terminal.in());
            return Exit.OK;
        } catch (IOException e) {
            log.warn("Standard input failed: " + e.getMessage());
            return Exit.FAILED;
        }
    }

    /** Opens the connection that a first call is likely to use while the handshake runs. It is never a production or a gated one, nor one whose password could make a keyring or a vault prompt at every start. */
    private void connectEarly(Config config, LiveWiring wiring) {
        wiring.connections()
                .impliedFor(Tool.DB_QUERY)
                .filter(spec -> spec.optIn() == ConnectionSpec.OptIn.NOT_REQUIRED)
                .filter(spec -> config.connections().stream()
                        .anyMatch(entry ->
                                entry.spec().name().equals(spec.name()) && entry.password() instanceof FixedPassword))
                .ifPresent(spec -> Thread.ofPlatform().name("connect").daemon().start(() -> {
                    try {
                        var _ = wiring.with(lent -> {
                            lent.inspection().connect(spec);
                            return spec;
                        });
                    } catch (Refusal refusal) {
                        log.info(spec.name() + " is not reachable yet: "
                                + refusal.code().label());
                    }
                }));
    }
}

package dev.sluice.bootstrap.serve;

import dev.sluice.adapter.common.rate.SparseWarnings;
import dev.sluice.adapter.mcp.http.HttpListener;
import dev.sluice.adapter.web.ConsoleHandler;
import dev.sluice.adapter.web.signin.BrowserSessions;
import dev.sluice.adapter.web.signin.ProcessSignIns;
import dev.sluice.bootstrap.config.ConfigSource;
import dev.sluice.bootstrap.config.ServerConfig;
import dev.sluice.bootstrap.terminal.Exit;
import dev.sluice.bootstrap.terminal.Terminal;
import dev.sluice.bootstrap.wiring.LiveWiring;
import dev.sluice.bootstrap.wiring.TextLog;
import dev.sluice.domain.identity.Identity;
import java.io.Console;
import java.io.IOException;
import java.net.URI;
import java.time.InstantSource;
import java.util.Objects;

/** Serves the console to the person at this terminal, for as long as they keep it open. It serves no tools. */
public record LocalConsole(ConfigSource source, TextLog log, Terminal terminal) {
    private static final String LOOPBACK = "127.0.0.1";

    /** Returns the exit status. */
    public int run(int port, Console keyboard) {
        try (LiveWiring live = new LiveWiring(source, log)) {
            HttpListener listener = new HttpListener(LOOPBACK, port, null);
            URI origin = URI.create("http://" + LOOPBACK + (listener.port() == 80 ? "" : ":" + listener.port()));
            BrowserSessions sessions = new BrowserSessions(origin, new ProcessSignIns(), null, InstantSource.system());
            listener.start(new ConsoleHandler(
                    TeamConsole.portsOf(live),
                    sessions,
                    null,
                    ServerConfig.STANDARD.requestsPerMinute(),
                    InstantSource.system(),
                    new SparseWarnings(log)::failed));
            live.keepTrailIndexed();
            terminal.out()
                    .println("Open this link. It serves once, within ten minutes. Enter gives another; Ctrl-C ends.");
            do {
                terminal.out().println(sessions.oneTimeLink(Identity.local(System.getProperty("user.name"))));
            } while (keyboard.readLine() != null);
            return Exit.OK;
        } catch (IOException e) {
            return terminal.reject("Sluice cannot listen on " + LOOPBACK + ":" + port + ": "
                    + Objects.requireNonNullElse(e.getCause(), e).getMessage() + ". Choose another --port.");
        }
    }
}

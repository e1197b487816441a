package dev.sluice.bootstrap.serve;

import dev.sluice.adapter.common.oidc.OidcProvider;
import dev.sluice.adapter.common.rate.SparseWarnings;
import dev.sluice.adapter.web.ConsoleHandler;
import dev.sluice.adapter.web.signin.BrowserSessions;
import dev.sluice.adapter.web.signin.ProviderLogin;
import dev.sluice.application.port.out.IssuedTokens;
import dev.sluice.application.port.out.Log;
import dev.sluice.bootstrap.wiring.LiveSignIns;
import dev.sluice.bootstrap.wiring.LiveTokens;
import dev.sluice.bootstrap.wiring.LiveWiring;
import java.net.URI;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** The console of a team's server. */
public record TeamConsole(ConsoleHandler.Lender ports, BrowserSessions sessions, IssuedTokens tokens) {
    static TeamConsole of(LiveWiring live, URI origin) {
        IssuedTokens tokens = new LiveTokens(live);
        return new TeamConsole(
                portsOf(live),
                new BrowserSessions(origin, new LiveSignIns(live), tokens, InstantSource.system()),
                tokens);
    }

    static ConsoleHandler.Lender portsOf(LiveWiring live) {
        return use -> live.lend(wiring -> use.accept(wiring.console()));
    }

    ConsoleHandler handler(@Nullable OidcProvider provider, int requestsPerMinute, Log log) {
        String clientId = provider == null ? null : provider.settings().clientId();
        ProviderLogin login =
                provider == null || clientId == null ? null : new ProviderLogin(provider, clientId, sessions);
        return new ConsoleHandler(
                ports, sessions, login, requestsPerMinute, InstantSource.system(), new SparseWarnings(log)::failed);
    }
}

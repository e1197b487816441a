package dev.sluice.adapter.web;

import dev.sluice.adapter.web.page.Viewer;
import dev.sluice.adapter.web.signin.BrowserSessions;
import dev.sluice.adapter.web.signin.ProviderLogin;
import dev.sluice.adapter.web.signin.Randoms;
import dev.sluice.application.port.in.ConsolePorts;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.value.Visible;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.jspecify.annotations.Nullable;

/** Every route of the console, and the checks in front of them. It leaves other paths to other handlers. */
public final class ConsoleHandler extends Handler.Abstract {
    private final BrowserSessions sessions;
    private final SignInRoutes signIn;
    private final Lender lender;
    private final VisitLimits limits;
    private final InstantSource clock;
    private final Consumer<RuntimeException> failures;
    private final List<WebRoute> routes;

    /** Lends the ports of the config that is in force, which may be another for the next request. */
    public interface Lender {
        void lend(Consumer<ConsolePorts> use);
    }

    /** Its line is a method and a path, in which a star stands for one step. */
    private record WebRoute(String line, Pattern pattern, Consumer<Visit> action) {}

    /**
     * Makes the console.
     *
     * @param provider null if it has no single sign-on
     * @param failures is told of those that a page must not explain
     */
    public ConsoleHandler(
            Lender lender,
            BrowserSessions sessions,
            @Nullable ProviderLogin provider,
            int requestsPerMinute,
            InstantSource clock,
            Consumer<RuntimeException> failures) {
        this.sessions = sessions;
        this.signIn = new SignInRoutes(sessions, provider);
        this.lender = lender;
        this.limits = new VisitLimits(requestsPerMinute, System::nanoTime);
        this.clock = clock;
        this.failures = failures;
        this.routes = List.of(
                page("GET /approvals", PageRoutes::approvals),
                page("GET /approvals/*", PageRoutes::ticket),
                page("POST /approvals/*/approve", PageRoutes::approve),
                page("POST /approvals/*/decline", PageRoutes::decline),
                page("GET /history", PageRoutes::history),
                page("GET /connections", PageRoutes::connections),
                page("GET /connections/*", PageRoutes::connection),
                signedIn("POST /sign-out", (visit, _) -> signIn.signOut(visit)),
                open("GET /", visit -> visit.redirect("/approvals")),
                open("GET /sign-in", signIn::page),
                open("POST /sign-in", signIn::withToken),
                open("GET /sign-in/link", signIn::withLink),
                open("GET /sign-in/provider", signIn::toProvider),
                open("GET " + ProviderLogin.CALLBACK, signIn::fromProvider),
                asset("base.css", "text/css"),
                asset("pages.css", "text/css"),
                asset("console.js", "text/javascript"),
                asset("icon.svg", "image/svg+xml"));
    }

    @Override
    public boolean handle(Request request, Response response, Callback callback) {
        Visit visit = new Visit(request, response, callback, sessions.origin());
        String line = request.getMethod() + " " + visit.path();
        for (WebRoute route : routes) {
            if (route.pattern().matcher(line).matches()) {
                long wait = limits.serve(
                        Request.getRemoteAddr(request), signIn.sessionOf(visit), () -> serve(visit, route));
                if (wait > 0) {
                    response.getHeaders().put(HttpHeader.RETRY_AFTER, wait);
                    visit.refuse(
                            HttpStatus.TOO_MANY_REQUESTS_429,
                            "Too many requests",
                            "Nothing was done. Try again in " + wait + " s.");
                }
                return true;
            }
        }
        return false;
    }

    /** So that a test can tell that it has tried them all. */
    List<String> routes() {
        return routes.stream().map(WebRoute::line).toList();
    }

    private void serve(Visit visit, WebRoute route) {
        try {
            if (visit.isPost() && !visit.comesFromConsole()) {
                visit.refuse(
                        HttpStatus.FORBIDDEN_403,
                        "Nothing was done",
                        "The form did not come from a page at " + sessions.origin() + ". Open the console there.");
            } else {
                route.action().accept(visit);
            }
        } catch (Refusal refusal) {
            if (visit.viewer == null && refusal.code() == Code.STATE_FAILED) {
                // Its words may name a host, so they go to the server's log and not to a stranger.
                failures.accept(refusal);
                visit.refuse(
                        HttpStatus.SERVICE_UNAVAILABLE_503,
                        "Sluice cannot reach its state store",
                        "Nothing was done. Try again later. The server's log has the cause.");
                return;
            }
            int status = switch (refusal.code()) {
                case BAD_ARGUMENT, TOO_LARGE -> HttpStatus.BAD_REQUEST_400;
                default -> refusal.code().isDecision() ? HttpStatus.FORBIDDEN_403 : HttpStatus.SERVICE_UNAVAILABLE_503;
            };
            visit.refuse(status, "That did not work", Visible.line(refusal.getMessage()));
        } catch (RuntimeException fault) {
            failures.accept(fault);
            visit.refuse(HttpStatus.INTERNAL_SERVER_ERROR_500, "That did not work", "The request failed in Sluice.");
        }
    }

    private WebRoute page(String line, Consumer<PageRoutes> action) {
        return signedIn(
                line,
                (visit, viewer) ->
                        lender.lend(ports -> action.accept(new PageRoutes(ports, visit, viewer, clock.instant()))));
    }

    private WebRoute signedIn(String line, BiConsumer<Visit, Viewer> action) {
        return open(line, visit -> {
            Viewer viewer = signIn.viewerOf(visit).orElse(null);
            visit.viewer = viewer;
            if (viewer == null) {
                signIn.demand(visit);
                return;
            }
            limits.recognize(signIn.sessionOf(visit), viewer.person());
            if (visit.isPost() && !Randoms.same(viewer.csrf(), visit.field("csrf"))) {
                visit.refuse(
                        HttpStatus.FORBIDDEN_403,
                        "Nothing was done",
                        "The form is from another session than this one. Open the page again.");
            } else {
                action.accept(visit, viewer);
            }
        });
    }

    private static WebRoute open(String line, Consumer<Visit> action) {
        return new WebRoute(line, Pattern.compile(line.replace(".", "\\.").replace("*", "[^/]+")), action);
    }

    private static WebRoute asset(String name, String type) {
        try (InputStream in = Objects.requireNonNull(ConsoleHandler.class.getResourceAsStream(name))) {
            byte[] bytes = in.readAllBytes();
            return open("GET /assets/" + name, visit -> visit.send(HttpStatus.OK_200, type, bytes));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

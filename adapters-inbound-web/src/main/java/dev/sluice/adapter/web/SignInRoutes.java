package dev.sluice.adapter.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.oidc.InvalidToken;
import dev.sluice.adapter.web.page.SignInPage;
import dev.sluice.adapter.web.page.Viewer;
import dev.sluice.adapter.web.signin.BrowserSessions;
import dev.sluice.adapter.web.signin.ProviderLogin;
import dev.sluice.domain.value.Truncation;
import dev.sluice.domain.value.Visible;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** Signing in and out. No route reads an {@code Authorization} header, so nothing that an agent holds counts here. */
record SignInRoutes(BrowserSessions sessions, @Nullable ProviderLogin provider) {
    private static final String SESSION = "session";
    private static final String LOGIN = "login";
    private static final String HOME = "/approvals";
    private static final int ERROR_CHARS = 60;

    /** Where a sign-in may lead: a page of the console, in letters that are safe in a header and a cookie. */
    private static final Pattern OWN_PAGE = Pattern.compile("/(approvals|history|connections)[\\w/?&=%.+*-]{0,1000}");

    Optional<Viewer> viewerOf(Visit visit) {
        String cookie = visit.cookie(SESSION);
        return cookie.isEmpty()
                ? Optional.empty()
                : sessions.personOf(cookie)
                        .or(() -> provider == null ? Optional.empty() : provider.renew(cookie))
                        .map(person -> new Viewer(person, BrowserSessions.csrfOf(cookie)));
    }

    /** Tells one browser's requests from another's, without being its cookie. */
    String sessionOf(Visit visit) {
        return BrowserSessions.csrfOf(visit.cookie(SESSION));
    }

    /** Sends someone without a session to sign in, and then back. What they posted is not done. */
    void demand(Visit visit) {
        if (visit.isPost()) {
            String page = visit.path().substring(0, visit.path().lastIndexOf('/'));
            refuse(visit, page, "You are not signed in, so nothing was done. Sign in, and try again.");
        } else {
            // They may have come by another name of this host, where no form would be accepted.
            visit.redirect(sessions.origin() + "/sign-in?next=" + URLEncoder.encode(ownPage(visit.address()), UTF_8));
        }
    }

    void page(Visit visit) {
        visit.show(page(visit.parameter("next"), null));
    }

    void withToken(Visit visit) {
        enter(
                visit,
                sessions.beginWithToken(visit.field("token").strip()),
                visit.field("next"),
                "That is not a console token of this server. An agent's token cannot sign in.");
    }

    void withLink(Visit visit) {
        enter(
                visit,
                sessions.beginWithLink(visit.parameter("code")),
                HOME,
                "That link has been used, or is more than ten minutes old.");
    }

    void toProvider(Visit visit) {
        if (provider == null) {
            refuse(visit, HOME, "This console has no single sign-on.");
            return;
        }
        ProviderLogin.Attempt attempt = provider.begin();
        visit.setCookie(LOGIN, attempt.verifier() + ownPage(visit.parameter("next")));
        visit.redirect(attempt.address());
    }

    void fromProvider(Visit visit) {
        String kept = visit.cookie(LOGIN);
        String verifier = kept.substring(0, Math.max(0, kept.indexOf('/')));
        String next = kept.substring(verifier.length());
        if (provider == null || !ProviderLogin.answers(verifier, visit.parameter("state"))) {
            refuse(visit, next, "That sign-in was not begun in this browser, or a later one has replaced it.");
            return;
        }
        visit.setCookie(LOGIN, "");
        if (visit.parameter("code").isEmpty()) {
            String error = Truncation.cut(visit.parameter("error"), ERROR_CHARS);
            refuse(visit, next, "The provider did not sign you in (" + error + ").");
            return;
        }
        try {
            enter(visit, provider.finish(verifier, visit.parameter("code")), next);
        } catch (InvalidToken invalid) {
            refuse(visit, next, String.valueOf(invalid.getMessage()));
        }
    }

    void signOut(Visit visit) {
        sessions.end(visit.cookie(SESSION));
        visit.setCookie(SESSION, "");
        visit.redirect("/sign-in");
    }

    private void enter(Visit visit, Optional<String> cookie, String next, String otherwise) {
        cookie.ifPresentOrElse(value -> enter(visit, value, next), () -> refuse(visit, next, otherwise));
    }

    private void enter(Visit visit, String cookie, String next) {
        visit.setCookie(SESSION, cookie);
        visit.redirect(ownPage(next));
    }

    private void refuse(Visit visit, String next, String problem) {
        visit.show(HttpStatus.FORBIDDEN_403, page(next, Visible.line(problem)));
    }

    private SignInPage page(String next, @Nullable String problem) {
        return new SignInPage(provider != null, sessions.takesTokens(), ownPage(next), problem);
    }

    private static String ownPage(String next) {
        return OWN_PAGE.matcher(next).matches() ? next : HOME;
    }
}

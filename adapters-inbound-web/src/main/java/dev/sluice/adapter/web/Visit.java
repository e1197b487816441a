package dev.sluice.adapter.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.web.page.Frame;
import dev.sluice.adapter.web.page.Page;
import dev.sluice.adapter.web.page.ProblemPage;
import dev.sluice.adapter.web.page.Viewer;
import dev.sluice.domain.failure.Code;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.function.Supplier;
import org.eclipse.jetty.http.HttpCookie;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.FormFields;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Fields;
import org.jspecify.annotations.Nullable;

/** One request and its answer. A parameter, field or cookie that is absent reads as an empty text. */
final class Visit {
    /** A page can load only this server's own script, styles and icon, and no other site can frame it. */
    private static final String CONTENT_POLICY = "default-src 'none'; script-src 'self'; style-src 'self';"
            + " img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'";

    private static final int MOST_FIELDS = 10;
    private static final int MOST_FORM_BYTES = 16_384;

    private final Request request;
    private final Response response;
    private final Callback done;
    private final URI origin;

    /** Set once the session is found. */
    @Nullable
    Viewer viewer;

    Visit(Request request, Response response, Callback done, URI origin) {
        this.request = request;
        this.response = response;
        this.done = done;
        this.origin = origin;
    }

    String path() {
        return Request.getPathInContext(request);
    }

    String address() {
        return request.getHttpURI().getPathQuery();
    }

    boolean isPost() {
        return request.getMethod().equals("POST");
    }

    /** A browser names the site of the page that sent a form, and no page can change that. */
    boolean comesFromConsole() {
        return origin.toString().equals(request.getHeaders().get(HttpHeader.ORIGIN));
    }

    String parameter(String name) {
        return read(() -> Request.extractQueryParameters(request, UTF_8), name);
    }

    String field(String name) {
        return read(() -> FormFields.getFields(request, MOST_FIELDS, MOST_FORM_BYTES), name);
    }

    String cookie(String name) {
        return Request.getCookies(request).stream()
                .filter(cookie -> cookie.getName().equals(cookieName(name)))
                .map(HttpCookie::getValue)
                .findFirst()
                .orElse("");
    }

    /** An empty value removes it. It is Lax and not Strict, so that a link in a chat opens signed in. */
    void setCookie(String name, String value) {
        Response.addCookie(
                response,
                HttpCookie.build(cookieName(name), value)
                        .path("/")
                        .httpOnly(true)
                        .secure(isSecure())
                        .sameSite(HttpCookie.SameSite.LAX)
                        .maxAge(value.isEmpty() ? 0 : -1)
                        .build());
    }

    void show(Page page) {
        show(HttpStatus.OK_200, page);
    }

    void show(int status, Page page) {
        send(status, "text/html", new Frame(page, viewer, path()).html().getBytes(UTF_8));
    }

    void refuse(int status, String title, String message) {
        show(status, new ProblemPage(title, message));
    }

    void redirect(String address) {
        response.getHeaders().put(HttpHeader.LOCATION, address);
        send(HttpStatus.SEE_OTHER_303, "text/plain", new byte[0]);
    }

    void send(int status, String type, byte[] body) {
        response.setStatus(status);
        response.getHeaders()
                .put(HttpHeader.CONTENT_TYPE, type + ";charset=utf-8")
                .put(HttpHeader.CACHE_CONTROL, "no-store")
                .put("Content-Security-Policy", CONTENT_POLICY)
                .put("Cross-Origin-Resource-Policy", "same-origin")
                // Under no-referrer, a browser would send its forms with the Origin "null".
                .put("Referrer-Policy", "same-origin")
                .put("X-Content-Type-Options", "nosniff");
        if (isSecure()) {
            response.getHeaders().put(HttpHeader.STRICT_TRANSPORT_SECURITY, "max-age=31536000");
        }
        response.write(true, ByteBuffer.wrap(body), done);
    }

    private boolean isSecure() {
        return "https".equals(origin.getScheme());
    }

    /** The prefix keeps a sibling host from planting one. Cookies know no ports, so on loopback the name has the port. */
    private String cookieName(String name) {
        return (isSecure() ? "__Host-" : "") + "sluice-" + name + (origin.getPort() < 0 ? "" : "-" + origin.getPort());
    }

    private static String read(Supplier<Fields> fields, String name) {
        try {
            return Objects.requireNonNullElse(fields.get().getValue(name), "");
        } catch (RuntimeException _) {
            throw Code.BAD_ARGUMENT.refusal("The address or the form is too long, or is not well encoded.");
        }
    }
}

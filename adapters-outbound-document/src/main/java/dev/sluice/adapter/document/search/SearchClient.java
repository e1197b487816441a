package dev.sluice.adapter.document.search;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.adapter.common.link.Alarms;
import dev.sluice.adapter.common.link.ConnectFailure;
import dev.sluice.adapter.common.link.Dialer;
import dev.sluice.adapter.common.link.IdleTimer;
import dev.sluice.adapter.common.link.Route;
import dev.sluice.adapter.common.link.Waiting;
import dev.sluice.application.port.out.ConnectionLost;
import dev.sluice.application.port.out.Deadline;
import dev.sluice.application.port.out.Password;
import dev.sluice.domain.connection.ConnectionSpec;
import dev.sluice.domain.failure.Code;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.secret.Secret;
import dev.sluice.domain.value.Json;
import dev.sluice.domain.value.Value;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * Sends one request under a deadline that covers its reply's body too. An exchange that is given up has its socket
 * closed, which is how the server learns to cancel a search.
 */
final class SearchClient implements AutoCloseable {
    private static final int LONGEST_ERROR = 64 * 1024;
    private static final int LONGEST_REPLY = 4 << 20;

    private final ConnectionSpec connection;
    private final Password password;
    private final Json json;
    private final Semaphore connections;
    private final IdleTimer idleTimer = new IdleTimer();
    private @Nullable HttpRoutes routes;

    /** @param path encoded, with its parameters */
    record Call(String method, String path, @Nullable Value body) {
        static Call get(String path) {
            return new Call("GET", path, null);
        }
    }

    /** @param tls the protocol, or null without TLS */
    record Reply(int status, @Nullable String tls, JsonStream body) {
        boolean isSuccess() {
            return status / 100 == 2;
        }

        /** The whole body; null if it is not JSON. */
        @Nullable
        Value tree() throws IOException {
            try {
                Value tree = body.parse(
                        isSuccess() ? body.wholeText(LONGEST_REPLY) : body.text(LONGEST_ERROR, LONGEST_ERROR));
                body.finish();
                return tree;
            } catch (IOException | Refusal unreadable) {
                if (isSuccess()) {
                    throw unreadable;
                }
                return null;
            }
        }

        JsonStream successfulBody() throws IOException {
            if (!isSuccess()) {
                throw SearchErrors.of(status, tree());
            }
            return body;
        }
    }

    interface Reader<T> {
        T read(Reply reply) throws IOException;
    }

    SearchClient(ConnectionSpec connection, Password password, Json json) {
        this.connection = connection;
        this.password = password;
        this.json = json;
        this.connections = new Semaphore(connection.limits().maxConnections(), true);
    }

    <T> T send(Call call, Deadline deadline, Reader<T> reader) {
        Waiting.until(connections::tryAcquire, deadline);
        try {
            deadline.check();
            dropVanishedLinks(deadline);
            T result = read(firstAnswer(call, deadline), deadline, reader);
            idleTimer.restart();
            return result;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw deadline.refusal();
        } catch (IOException | UncheckedIOException e) {
            throw deadline.isOver() ? deadline.refusal() : new ConnectionLost();
        } finally {
            connections.release();
        }
    }

    /** A small reply, which must be a success. */
    Value fetch(Call call, Deadline deadline) {
        return send(call, deadline, reply -> {
            var _ = reply.successfulBody();
            return Objects.requireNonNull(reply.tree());
        });
    }

    /** The same, or nothing if the account may not ask, or the server does not know the question. */
    Optional<Value> fetchIfAllowed(String path, Deadline deadline) {
        return send(Call.get(path), deadline, reply -> {
            if (reply.status() / 100 == 3) {
                throw SearchErrors.of(reply.status(), null);
            }
            return Optional.ofNullable(reply.tree()).filter(_ -> reply.isSuccess());
        });
    }

    @Override
    public synchronized void close() {
        if (routes != null) {
            routes.close();
        }
    }

    private void dropVanishedLinks(Deadline deadline) {
        HttpClient client = routes().client();
        Route route = routes().dialer.lastGood();
        if (route != null && !idleTimer.isStillThere(deadline, millis -> answersWithin(millis, client, route))) {
            routes().replace(client);
        }
    }

    /** Any status will do. This question needs no work of the cluster, and has no body to wait for. */
    private boolean answersWithin(int millis, HttpClient client, Route route) {
        CompletableFuture<?> answer =
                client.sendAsync(request(route, new Call("HEAD", "/", null)), HttpResponse.BodyHandlers.discarding());
        Future<?> alarm = Alarms.after(millis, () -> answer.cancel(true));
        return answer.handle((_, silent) -> alarm.cancel(false) && silent == null)
                .join();
    }

    private <T> T read(HttpResponse<InputStream> response, Deadline deadline, Reader<T> reader) throws IOException {
        try (InputStream body = response.body();
                var _ = deadline.onOver(() -> abandon(body))) {
            String tls = response.sslSession().map(SSLSession::getProtocol).orElse(null);
            return reader.read(new Reply(response.statusCode(), tls, new JsonStream(body, json)));
        }
    }

    private HttpResponse<InputStream> firstAnswer(Call call, Deadline deadline) throws InterruptedException {
        Dialer dialer = routes().dialer;
        try {
            return dialer.dial(route -> answer(route, call, deadline), deadline);
        } catch (ConnectFailure failure) {
            if (!failure.is(ConnectFailure.Kind.HUNG_UP)) {
                throw failure;
            }
            throw dialer.lastGood() != null
                    ? new ConnectionLost()
                    : failure.withAdvice("A URL for HTTPS starts with elasticsearch+https://.");
        }
    }

    private HttpResponse<InputStream> answer(Route route, Call call, Deadline deadline) throws InterruptedException {
        deadline.check();
        CompletableFuture<HttpResponse<InputStream>> pending =
                routes().client().sendAsync(request(route, call), HttpResponse.BodyHandlers.ofInputStream());
        try (var _ = deadline.onOver(() -> pending.cancel(true))) {
            HttpResponse<InputStream> response = pending.get();
            if (response.statusCode() == 401) {
                abandon(response.body());
                throw ConnectFailure.loginRejected(
                        "It answered HTTP 401. Check the connection's user and password, or api_key.");
            }
            return response;
        } catch (ExecutionException | CancellationException e) {
            deadline.check();
            throw e.getCause() instanceof HttpConnectTimeoutException
                    ? ConnectFailure.silent()
                    : ConnectFailure.of(e, ConnectFailure.causeOf(e, ConnectException.class) == null);
        } catch (InterruptedException e) {
            pending.cancel(true);
            throw e;
        }
    }

    private HttpRequest request(Route route, Call call) {
        Value body = call.body();
        Secret secret = password.get();
        try {
            HttpRequest.Builder request = routes().request(route, call.path())
                    .header("Accept", "application/json")
                    .header("User-Agent", "sluice")
                    .header("X-Opaque-Id", "sluice");
            String user = connection.endpoint().user();
            if (secret != null && password.isApiKey()) {
                // Kibana shows a key both encoded and as id:key.
                String key = secret.reveal();
                request.header("Authorization", "ApiKey " + (key.contains(":") ? base64(key) : key));
            } else if (user != null) {
                request.header(
                        "Authorization", "Basic " + base64(user + ":" + (secret == null ? "" : secret.reveal())));
            }
            return body == null
                    ? request.method(call.method(), HttpRequest.BodyPublishers.noBody())
                            .build()
                    : request.header("Content-Type", "application/json")
                            .method(call.method(), HttpRequest.BodyPublishers.ofString(json.write(body)))
                            .build();
        } catch (IllegalArgumentException e) {
            throw Code.UNAVAILABLE.refusal(
                    "The connection's host or api_key has a character that HTTP does not allow.");
        }
    }

    private synchronized HttpRoutes routes() {
        if (routes == null) {
            routes = new HttpRoutes(connection, password);
        }
        return routes;
    }

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    private static void abandon(InputStream body) {
        try {
            body.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

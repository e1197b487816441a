package dev.sluice.adapter.mcp.http;

import dev.sluice.adapter.mcp.Message;
import dev.sluice.adapter.mcp.Sender;
import dev.sluice.adapter.mcp.ToolEndpoint;
import dev.sluice.domain.identity.Identity;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpMethod;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.Promise;
import org.eclipse.jetty.util.thread.Invocable;
import org.jspecify.annotations.Nullable;

/** {@code /mcp}: one message a POST, in either era, handed to the same {@link ToolEndpoint} that serves stdio. */
public final class McpRoute {
    public static final String PATH = "/mcp";

    private final ToolEndpoint endpoint;
    private final PersonLimits limits;
    private final Set<Exchange> open = ConcurrentHashMap.newKeySet();
    private final AtomicLong sessionless = new AtomicLong();

    public McpRoute(ToolEndpoint endpoint, PersonLimits limits) {
        this.endpoint = endpoint;
        this.limits = limits;
    }

    void handle(Identity person, Request request, Response response, Callback callback) {
        // A GET would open a stream for messages that the server never starts, and a DELETE end what it never stored.
        if (!HttpMethod.POST.is(request.getMethod())) {
            throw new Rejection(HttpStatus.METHOD_NOT_ALLOWED_405, "Send each MCP message as a POST.")
                    .with(HttpHeader.ALLOW, "POST");
        }
        if (request.getLength() > limits.maxRequestBytes()) {
            throw limits.tooLarge();
        }
        PersonLimits.Place place = limits.admit(person);
        Content.Source.asByteArrayAsync(
                request,
                limits.maxRequestBytes(),
                Promise.Invocable.from(Invocable.InvocationType.BLOCKING, (body, failure) -> {
                    try {
                        if (failure != null) {
                            throw failure instanceof IllegalStateException
                                    ? limits.tooLarge()
                                    : new Rejection(HttpStatus.BAD_REQUEST_400, "The body did not arrive whole.");
                        }
                        place.hold(body.length);
                        receive(read(body), person, place, request.getHeaders(), response, callback);
                    } catch (Rejection rejection) {
                        place.leave();
                        rejection.send(response, callback);
                    } catch (RuntimeException | VirtualMachineError fault) {
                        place.leave();
                        callback.failed(fault);
                    }
                }));
    }

    void beat() {
        open.forEach(Exchange::beat);
    }

    int openCalls() {
        return open.size();
    }

    /** Stops every call on its database. Each is still answered. */
    void stop() {
        endpoint.stop();
    }

    private void receive(
            Message message,
            Identity person,
            PersonLimits.Place place,
            HttpFields headers,
            Response response,
            Callback callback) {
        ProtocolHeaders.check(headers, message);
        if (message.isToolCall()) {
            place.becomeCall();
        }
        if (ProtocolHeaders.isHandshake(message)) {
            response.getHeaders().put(ProtocolHeaders.SESSION, ProtocolHeaders.newSession(message));
        }
        Sender sender = sender(person, message.isStateless() ? null : headers.get(ProtocolHeaders.SESSION));
        Exchange exchange = new Exchange(message, response, callback, place::leave, () -> {
            // Before 2026-07-28 a lost connection cancels nothing: a notification does.
            if (message.isStateless()) {
                endpoint.withdraw(sender, Objects.requireNonNull(message.id()));
            }
        });
        CompletableFuture<?> done = endpoint.receive(message, sender, exchange::send);
        open.add(exchange);
        var _ = done.whenComplete((_, _) -> {
            open.remove(exchange);
            exchange.close();
        });
    }

    /** Without a session, a request shares its id with no other. */
    private Sender sender(Identity person, @Nullable String session) {
        return session == null
                ? new Sender(person, "request " + sessionless.incrementAndGet(), null)
                : new Sender(person, "session " + session, ProtocolHeaders.clientIn(session));
    }

    private static Message read(byte[] body) {
        try {
            return Message.read(new ByteArrayInputStream(body))
                    .orElseThrow(() ->
                            new Rejection(HttpStatus.BAD_REQUEST_400, "The body is empty. Send one JSON-RPC message."));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
